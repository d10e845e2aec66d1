# Runs npm and command servers, and every server's forwarder.
#   docker build -t gatehouse-runner-node deploy/runner-node      then set sandbox.images.node
# Gatehouse sets the user, the command and all limits. Add here what your servers need, with PACKAGES:
# "git" for a server that runs it, "python3 make g++" for install scripts that compile.
FROM node:24-slim
ARG PACKAGES=""
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates $PACKAGES \
 && rm -rf /var/lib/apt/lists/* \
 && find / -xdev -type f -perm /6000 -exec chmod a-s {} +
USER 65532:65532

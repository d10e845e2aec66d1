# Runs pypi servers. It must hold `uv` and a Python.
#   docker build -t gatehouse-runner-python deploy/runner-python      then set sandbox.images.python
# Gatehouse sets the user, the command and all limits. Add here what your servers need, with PACKAGES:
# "git" for a server that runs it, "build-essential" for packages that come only as source.
FROM ghcr.io/astral-sh/uv:python3.13-bookworm-slim
ARG PACKAGES=""
RUN apt-get update \
 && apt-get install --yes --no-install-recommends ca-certificates $PACKAGES \
 && rm -rf /var/lib/apt/lists/* \
 && find / -xdev -type f -perm /6000 -exec chmod a-s {} +
USER 65532:65532

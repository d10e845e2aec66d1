# The image of the gateway and the scanner. From the repository's root:
#   docker build -f deploy/Dockerfile -t gatehouse .
ARG NODE_IMAGE=node:24-slim

FROM $NODE_IMAGE AS base
# Optional: the PEM text of CA certificates to trust as well, in the build and afterwards.
ARG EXTRA_CA
RUN if [ -n "$EXTRA_CA" ]; then printf '%s\n' "$EXTRA_CA" >/etc/extra-ca.pem; fi
ENV NODE_EXTRA_CA_CERTS=${EXTRA_CA:+/etc/extra-ca.pem}

FROM base AS build
# Optional. It stays in this stage, so credentials in the URL do not reach the image.
ARG NPM_REGISTRY
WORKDIR /source
COPY . .
# One step, so that no layer keeps the gigabyte of build tools. The embedded PostgreSQL is among the optional
# packages, and Prisma ships a query compiler for each kind of database. A checkout may be private to its owner.
RUN npm ci --ignore-scripts --no-audit --no-fund --cache /tmp/npm ${NPM_REGISTRY:+--registry "$NPM_REGISTRY"} \
 && npm run build \
 && npm prune --omit=dev --omit=optional --ignore-scripts --offline --no-audit --no-fund --cache /tmp/npm \
 && rm -rf /tmp/npm \
 && find node_modules/@prisma/client/runtime -name 'query_compiler_*' ! -name '*.postgresql.*' -delete \
 && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.[cm]ts' \) -delete \
 && install -d /opt/gatehouse/prisma \
 && mv dist node_modules package.json LICENSE /opt/gatehouse \
 && mv prisma/migrations /opt/gatehouse/prisma \
 && chmod -R a+rX /opt/gatehouse \
 && chmod 755 deploy/image/*

FROM base
# A new volume takes its owner from the folder that it covers.
RUN install -d -o 1000 -g 1000 -m 700 /var/lib/gatehouse /run/gatehouse/database /run/gatehouse/keys
COPY --from=build /source/deploy/image/ /usr/local/bin/
COPY --from=build /opt/gatehouse /opt/gatehouse
ENV GATEHOUSE_DATA=/var/lib/gatehouse HOME=/tmp
USER 1000:1000
EXPOSE 8787
HEALTHCHECK --interval=10s --timeout=10s --start-period=2m CMD ["gatehouse", "health"]
ENTRYPOINT ["gatehouse"]
CMD ["serve", "--config", "/etc/gatehouse/gatehouse.yaml"]

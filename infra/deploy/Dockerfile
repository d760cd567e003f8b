# An image for each service, and `cli` with all of Moot. From the repository's root:
#   docker build -f infra/deploy/Dockerfile --target memory -t moot-memory .
# For Bedrock or Vertex, add --build-arg PROVIDER_EXTRAS=bedrock,vertex

# Node is needed only to build the page into the wheels.
FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS wheels
COPY --from=node /usr/local/bin /opt/node/bin
COPY --from=node /usr/local/lib/node_modules /opt/node/lib/node_modules
ENV PATH=$PATH:/opt/node/bin
WORKDIR /src
COPY . .
RUN pip install --no-cache-dir --constraint requirements.lock filelock hatchling platformdirs \
    && python -m infra.build dist

FROM python:3.11-slim-bookworm AS base
RUN python -m venv /opt/moot \
    && useradd --uid 10001 --create-home moot \
    && install --directory --owner moot --mode 700 /data
COPY infra/deploy/bin /opt/moot/bin
WORKDIR /data
ENV PATH=/opt/moot/bin:$PATH MOOT_DATA=/data MOOT_HOST=0.0.0.0 MOOT_PORT=8000 MOOT_HEALTH_FILE=/tmp/healthy

FROM base AS audit
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-audit "moot-bus[tracing]"
USER 10001
CMD ["serve", "audit"]

FROM base AS memory
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-memory "moot-bus[tracing]"
USER 10001
CMD ["serve", "memory"]

FROM base AS followup
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-followup moot-business moot-channels "moot-bus[tracing]"
USER 10001
CMD ["serve", "followup"]

FROM base AS context
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-context moot-teams "moot-bus[tracing]"
USER 10001
CMD ["serve", "context"]

FROM base AS gateway
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-gateway moot-followup moot-business moot-channels "moot-bus[tracing]"
USER 10001
EXPOSE 8000
CMD ["serve", "gateway"]

FROM base AS coordinator
ARG PROVIDER_EXTRAS
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-coordinator moot-teams moot-business "moot-agents[$PROVIDER_EXTRAS]" "moot-bus[tracing]"
USER 10001
CMD ["serve", "coordinator"]

FROM base AS specialists
ARG PROVIDER_EXTRAS
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-specialists moot-teams moot-business "moot-agents[$PROVIDER_EXTRAS]" "moot-bus[tracing]"
USER 10001
CMD ["serve", "specialists"]

FROM base AS workspace
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap git && rm -r /var/lib/apt/lists
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist moot-workspace "moot-bus[tracing]"
USER 10001
CMD ["serve", "workspace"]

# Last, so that it is what a build with no target gives.
FROM base AS cli
ARG PROVIDER_EXTRAS
RUN --mount=from=wheels,source=/src/dist,target=/dist \
    install-wheels /dist "$(echo /dist/moot-*.whl)${PROVIDER_EXTRAS:+[$PROVIDER_EXTRAS]}"
USER 10001
EXPOSE 8000
ENTRYPOINT ["moot"]

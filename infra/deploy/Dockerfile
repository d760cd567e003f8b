# One image for every service. From the repository's root: docker build -f infra/deploy/Dockerfile -t moot .

# Node is needed only to build the page into the wheel.
FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local/bin /opt/node/bin
COPY --from=node /usr/local/lib/node_modules /opt/node/lib/node_modules
ENV PATH=$PATH:/opt/node/bin
WORKDIR /src
COPY . .
RUN python -m venv /opt/moot \
    && /opt/moot/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/moot /opt/moot
RUN useradd --uid 10001 --create-home moot && install --directory --owner moot --mode 700 /data
USER 10001
WORKDIR /data
ENV PATH=/opt/moot/bin:$PATH MOOT_DATA=/data MOOT_HOST=0.0.0.0 MOOT_PORT=8000 MOOT_HEALTH_FILE=/tmp/healthy
EXPOSE 8000
ENTRYPOINT ["moot"]

# Build from the project's root: docker build -f deploy/Dockerfile -t experience-memory .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/em && /opt/em/bin/pip install --no-cache-dir --constraint constraints.txt .
ENV HF_HOME=/opt/models/huggingface
RUN /opt/em/bin/em prepare && chmod -R a+rX /opt/models

FROM python:3.11-slim-bookworm
COPY --from=build /opt/em /opt/em
COPY --from=build /opt/models /opt/models
COPY deploy/head /opt/em/bin/em-head
COPY deploy/gateway /opt/em/bin/em-gateway
# KubeRay calls `ray` and `python` from login shells, which have the system's PATH.
RUN echo 'PATH=/opt/em/bin:$PATH' > /etc/profile.d/em.sh \
    && ln -s /opt/em/bin/ray /usr/local/bin/ray \
    && useradd --uid 10001 --create-home em \
    && install -d -o em -g em -m 700 /data
ENV PATH=/opt/em/bin:$PATH \
    HF_HOME=/opt/models/huggingface \
    EM_DATA_DIR=/data \
    RAY_AUTH_MODE=token \
    RAY_USAGE_STATS_ENABLED=0 \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/em
EXPOSE 8420
# The embedded service. Mount a volume at /data.
CMD ["em", "serve", "--host", "0.0.0.0"]

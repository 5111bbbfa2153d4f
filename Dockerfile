FROM python:3.11-slim-bookworm AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY grove grove
ENV KF_RULE_CACHE_DIR=/secret-rules
RUN python -m venv /opt/grove \
 && /opt/grove/bin/pip install --no-cache-dir -c constraints.txt ".[documents]"
# Compiling the secret rules takes seconds, which no start should pay.
RUN /opt/grove/bin/python -I -c "from grove.core.redaction.secret_catalog import load_catalog; load_catalog()"

FROM python:3.11-slim-bookworm
# Agents' logs are often readable by their owner alone, so this must be that user's id.
ARG LOGS_UID=1000
RUN useradd --uid "$LOGS_UID" --no-log-init --home-dir /data --shell /usr/sbin/nologin grove \
 && install -d -o grove -m 0700 /data
COPY --from=build /opt/grove /opt/grove
COPY --from=build --chown=grove /secret-rules /data/secret-rules
ENV PATH=/opt/grove/bin:$PATH \
    KF_RULE_CACHE_DIR=/data/secret-rules \
    GROVE_HOME=/data \
    GROVE_EMBEDDING__CACHE=/data/models \
    GROVE_HOST=0.0.0.0
USER grove
WORKDIR /data
VOLUME /data
EXPOSE 7341
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7341, timeout=8); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["grove"]
CMD ["serve"]

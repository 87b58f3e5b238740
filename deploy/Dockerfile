# Build from the project's root: docker build -f deploy/Dockerfile -t rollwright:local .
ARG PYTHON_IMAGE=python:3.11-slim

FROM ${PYTHON_IMAGE} AS build
ENV PIP_CONSTRAINT=/source/requirements.lock \
    PIP_FIND_LINKS=/wheels \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python3 -m venv /opt/rollwright/venv
COPY deploy/wheels /wheels
COPY pyproject.toml requirements.lock deploy/image/install ./
RUN sh install dependencies

COPY LICENSE README.md ./
COPY clients/python/src clients/python/src
COPY rollwright_core rollwright_core
COPY rollwright_cli rollwright_cli
COPY engine_service engine_service
COPY ai_worker ai_worker
RUN sh install project

# Each is a build of the kernels for a family of processors; see deploy/image/rollwright.
ARG CPU_LEVELS="x86-64-v4 x86-64-v3"
COPY deploy/image /image
RUN install -m 755 /image/rollwright /opt/rollwright/rollwright \
    && /opt/rollwright/venv/bin/python /image/precompile.py ${CPU_LEVELS} \
    && chmod -R a+rX /opt/rollwright

FROM ${PYTHON_IMAGE}
COPY --from=build /opt/rollwright /opt/rollwright
ENV PATH=/opt/rollwright:${PATH} \
    ROLLWRIGHT_HOST=0.0.0.0 \
    PYTHONUNBUFFERED=1
USER 10001:10001
EXPOSE 50051 8080
ENTRYPOINT ["rollwright"]
CMD ["serve"]

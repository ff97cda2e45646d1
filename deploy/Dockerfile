# From the project's folder: docker build -f deploy/Dockerfile -t separability-oracle .
# Any base with Python 3.11 and its venv module will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# To build with no network, mount a folder of wheels and pass "--no-index --find-links FOLDER".
ARG PIP_FLAGS=""
WORKDIR /source
COPY deploy/requirements.txt deploy/build-requirements.txt ./
RUN python3 -m venv /opt/oracle \
    && /opt/oracle/bin/pip install $PIP_FLAGS --require-hashes --only-binary :all: -r requirements.txt \
    && python3 -m venv /opt/build \
    && /opt/build/bin/pip install $PIP_FLAGS --require-hashes --only-binary :all: -r build-requirements.txt
COPY pyproject.toml README.md ./
COPY oracle oracle
RUN /opt/build/bin/python -c "from setuptools import build_meta; build_meta.build_wheel('dist')" \
    && /opt/oracle/bin/pip install --no-index --no-deps dist/*.whl \
    && /opt/oracle/bin/pip check

FROM ${BASE}
COPY --from=build /opt/oracle /opt/oracle
# On this address the server starts only with a token, client certificates or ORACLE_ALLOW_ANONYMOUS.
ENV PATH=/opt/oracle/bin:/usr/local/bin:/usr/bin:/bin ORACLE_HOST=0.0.0.0
USER 10001:10001
EXPOSE 50051
ENTRYPOINT ["oracle"]
CMD ["serve"]

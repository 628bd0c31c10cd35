FROM python:3.15-slim AS base

FROM base AS build
# Debian drops old versions from its archive, so a pinned one would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY . .
RUN python -m venv /opt/cfr \
    && /opt/cfr/bin/pip install --no-cache-dir ".[cluster]"

FROM base
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --user-group cfr \
    && install --directory --owner cfr --group cfr /data
COPY --from=build /opt/cfr /opt/cfr
# Matplotlib keeps a cache in the home, which must be writable under any --user.
ENV PATH=/opt/cfr/bin:$PATH HOME=/tmp
USER 1000:1000
WORKDIR /data
RUN ["cfr", "--version"]
ENTRYPOINT ["cfr"]
CMD ["--help"]

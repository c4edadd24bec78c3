# docs/deployment.md says how to run this image, and which of these steps have been tried.
FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS build
WORKDIR /src
# The image pins its own Go, which may be older than go.mod asks for.
ENV GOTOOLCHAIN=auto
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOARCH="$TARGETARCH" go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X main.releaseVersion=$VERSION" -o /out/reprodesk ./cmd/reprodesk

FROM mambaorg/micromamba:2 AS micromamba

# Engines and providers are fetched at run time, and link against glibc.
FROM debian:trixie-slim
# Debian keeps only a package's newest version, so a pin would break at the next security update.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home reprodesk \
    && install -d -o reprodesk -g reprodesk /var/cache/reprodesk
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
COPY --from=build /out/reprodesk /usr/local/bin/reprodesk
USER 10001:10001
WORKDIR /home/reprodesk
# A container's output is its log, where a sign-in link must not stand.
ENV REPRODESK_ADDR=:8080 \
    REPRODESK_CACHE_DIR=/var/cache/reprodesk \
    REPRODESK_NO_SIGN_IN_LINK=true
VOLUME /var/cache/reprodesk
EXPOSE 8080
# A worker answers here when it is given --metrics-addr :8080.
HEALTHCHECK --interval=15s --timeout=5s --start-period=2m \
    CMD ["curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["reprodesk"]
CMD ["serve"]

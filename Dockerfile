# docker build -t pbtool . && docker run --rm -i pbtool decode -t HistogramProto < docs/samples/histogram.pb
FROM debian:12 AS build
COPY . /src
RUN /src/scripts/run --version && cmake --install /src/build --component program --strip --prefix /out

FROM scratch
COPY --from=build /out/bin/pbtool /pbtool
USER 65534:65534
WORKDIR /data
ENTRYPOINT ["/pbtool"]

# docker build -t pbtool . && docker run --rm -i pbtool decode -t HistogramProto < docs/samples/histogram.pb
FROM debian:12 AS build
COPY . /src
RUN /src/scripts/run --version

FROM scratch
COPY --from=build /src/build/pbtool /pbtool
USER 65534:65534
ENTRYPOINT ["/pbtool"]

# From the root of the checkout: docker build -f ops/deploy/Dockerfile -t convoy .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -ntp -Dmaven.test.skip=true -pl ops -am package \
    && mkdir /convoy \
    && tar -xf target/convoy-*.tar -C /convoy --strip-components 1

FROM eclipse-temurin:17-jre-jammy
COPY --from=build /convoy /usr/local/lib/convoy
RUN useradd --create-home --uid 10001 convoy
USER 10001
# LLVM is unpacked under the home directory on first use, and the cache lives there too.
ENV HOME=/home/convoy
ENV CONVOY_JAVA_OPTS="-Xmx1g -XX:+ExitOnOutOfMemoryError"
WORKDIR /home/convoy
ENTRYPOINT ["/usr/local/lib/convoy/bin/convoy"]

# From the root of the checkout: docker build -f ops/deploy/Dockerfile -t convoy .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -ntp -Dmaven.test.skip=true package \
    && mkdir /jars \
    && cp ./*/target/convoy-*.jar /jars \
    && tr ':' '\n' <ops/target/libraries.txt | xargs -I JAR cp JAR /jars

FROM eclipse-temurin:17-jre-jammy
COPY --from=build /jars /usr/local/lib/convoy
RUN useradd --create-home --uid 10001 convoy
USER 10001
# LLVM is unpacked under the home directory on first use, and the cache lives there too.
ENV HOME=/home/convoy
WORKDIR /home/convoy
ENTRYPOINT ["java", "-Xmx1g", "-XX:+ExitOnOutOfMemoryError", "-cp", "/usr/local/lib/convoy/*", "convoy.ops.cli.Main"]

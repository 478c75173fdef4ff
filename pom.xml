<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>convoy</groupId>
  <artifactId>convoy</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <name>Convoy</name>
  <description>A distributed C compiler for transport-triggered processors</description>

  <modules>
    <module>common</module>
    <module>llvm</module>
    <module>runtime</module>
    <module>backend</module>
    <module>cluster</module>
    <module>coordinator</module>
    <module>worker</module>
    <module>client</module>
    <module>hardware</module>
    <module>explore</module>
    <module>ops</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <llvm.version>20.1.7-1.5.12</llvm.version>
    <javacpp.version>1.5.12</javacpp.version>
    <asm.version>9.9.1</asm.version>
    <curator.version>5.9.0</curator.version>
    <jackson.version>2.21.7</jackson.version>
    <kafka.version>4.4.0</kafka.version>
    <micrometer.version>1.17.3</micrometer.version>
    <slf4j.version>2.0.17</slf4j.version>
    <huge.pages/>
    <!-- ArrayRecordComponent: records carry bitcode and tables as arrays, and are compared by content key. -->
    <errorprone.flags>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF</errorprone.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- LSP4J asks for a range of versions, which would change from build to build. -->
      <dependency>
        <groupId>com.google.code.gson</groupId>
        <artifactId>gson</artifactId>
        <version>2.13.2</version>
      </dependency>
      <dependency>
        <groupId>org.apache.commons</groupId>
        <artifactId>commons-csv</artifactId>
        <version>1.14.1</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-core</artifactId>
        <version>${jackson.version}</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-databind</artifactId>
        <version>${jackson.version}</version>
      </dependency>
      <dependency>
        <groupId>org.seleniumhq.selenium</groupId>
        <artifactId>selenium-chrome-driver</artifactId>
        <version>4.38.0</version>
        <exclusions>
          <!-- The tests use the installed browser, and download none. -->
          <exclusion>
            <groupId>org.seleniumhq.selenium</groupId>
            <artifactId>selenium-manager</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <!-- Concatenation through invokedynamic costs a short-lived process start-up time. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <executions>
          <!-- A module whose package `testing` serves the tests of others gives this a phase. -->
          <execution>
            <id>fixtures</id>
            <phase>none</phase>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Maven looks for the jar even in a build that skips the tests. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <!-- Many tests wait for servers or use one core. No fork lives long enough for the optimizing JIT to pay. -->
          <forkCount>2</forkCount>
          <!-- Without that JIT the code cache is 48 MB, and a long fork would compile the same methods over and over. -->
          <argLine>-Xmx3g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:MetaspaceSize=256m ${huge.pages}</argLine>
          <systemPropertyVariables>
            <convoy.fork>${surefire.forkNumber}</convoy.fork>
            <convoy.root>${maven.multiModuleProjectDirectory}</convoy.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.89.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Error Prone on all code and NullAway on the main source. Too slow for the launcher's build. -->
    <profile>
      <id>checks</id>
      <build>
        <!-- Classes that an ordinary build left up to date would go unchecked. -->
        <directory>${project.basedir}/target/checks</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-Xlint:rawtypes,unchecked</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=convoy</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=convoy</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The tests take about a twentieth less time with these, which Java offers only on Linux. -->
    <profile>
      <id>huge-pages</id>
      <activation><file><exists>/sys/kernel/mm/transparent_hugepage</exists></file></activation>
      <properties><huge.pages>-XX:+UseTransparentHugePages</huge.pages></properties>
    </profile>

    <!-- LLVM's native jar is large, so only the host's is fetched. -->
    <profile>
      <id>linux-x86_64</id>
      <activation><os><name>linux</name><arch>amd64</arch></os></activation>
      <properties><native.classifier>linux-x86_64</native.classifier></properties>
    </profile>
    <profile>
      <id>linux-arm64</id>
      <activation><os><name>linux</name><arch>aarch64</arch></os></activation>
      <properties><native.classifier>linux-arm64</native.classifier></properties>
    </profile>
    <profile>
      <id>macosx-arm64</id>
      <activation><os><family>mac</family><arch>aarch64</arch></os></activation>
      <properties><native.classifier>macosx-arm64</native.classifier></properties>
    </profile>
  </profiles>
</project>

# Sourced by the scripts whose code is this directory's Maven module, which the launcher does not build.
root=$(CDPATH='' cd -P -- "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_benchmarks() {
    local built=$root/benchmarks/target/built
    [[ -f $built && -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src -newer "$built" -print -quit) ]] && return
    mkdir -p "${built%/*}"
    # Dated before Maven starts, so that an edit during the build counts as newer.
    touch "$built.$$"
    (cd "$root" && mvn -B -q -ntp test-compile) >&2
    mv "$built.$$" "$built"
}

# Becomes the class convoy.benchmarks.$1, with the rest as its arguments. Campaigns share fixtures with the tests.
run_class() {
    build_benchmarks
    # Assertions switch on the MIR verifier, which the campaigns that look for wrong code want after every pass.
    [[ $1 != compiler.* ]] || export CONVOY_JAVA_OPTS="-ea:convoy... ${CONVOY_JAVA_OPTS:-}"
    local IFS=: classes=("$root"/benchmarks/target/classes "$root"/{benchmarks,ops,common}/target/test-classes)
    CONVOY_CLASSPATH="${classes[*]}${CONVOY_CLASSPATH:+:$CONVOY_CLASSPATH}" CONVOY_MAIN_CLASS=convoy.benchmarks.$1 \
        exec "$root/convoy" "${@:2}"
}

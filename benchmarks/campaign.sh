# Sourced by the campaigns, whose code lives with the tests: builds it, and runs one class of convoy.ops.campaign.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

run_campaign() {
    (cd "$root" && mvn -B -q -ntp test-compile) >&2
    CONVOY_CLASSPATH=$root/ops/target/test-classes CONVOY_MAIN_CLASS=convoy.ops.campaign.$1 exec "$root/convoy" "${@:2}"
}

# shellcheck shell=bash disable=SC2154
# What the checkout's launcher and the archive's share. The caller sets `root`, which holds the examples, the array
# `modules`, with an entry for each of Convoy's own jars, and the array `jars`, which starts with those.
# CONVOY_JAVA_OPTS adds options for the Java runtime; CONVOY_CLASSPATH adds jars, such as operation behaviours.

fail() {
    echo "convoy: error: $1" >&2
    exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
java=$(command -v "$java") ||
    fail "Java was not found; install Java 17 or later, or set JAVA_HOME"
[[ $root != *:* ]] || fail "Java cannot load classes from $root, because the path has a colon"
# In the C locale, Java cannot open a file whose name is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

java_options=(-XX:+UseSerialGC -XX:-UsePerfData -Xms192m -Xlog:disable '-Xlog:all=error,cds*=off:stderr'
    -Dfile.encoding=UTF-8)

# Sets the array `command` to the start of a Java command line.
java_command() {
    local IFS=:
    command=("$java" "${java_options[@]}" -cp "${jars[*]}${CONVOY_CLASSPATH:+:$CONVOY_CLASSPATH}")
    [[ -n ${CONVOY_CLASSPATH:-} ]] || command+=(-Dconvoy.modules=${#modules[@]})
}

# Runs the rest of the arguments as a command, in one process at a time for the directory $1.
# A symbolic link is made atomically everywhere, and its target can name the process that holds the lock.
exclusively() {
    local holder refusals=0
    lock=$1/lock
    until ln -s $$ "$lock" 2>/dev/null; do
        # Its holder may just have removed the lock. If that goes on, the disk is full or read-only.
        holder=$(readlink "$lock") || { ((++refusals < 20)) && continue; } || fail "cannot create $lock"
        if kill -0 "$holder" 2>/dev/null; then
            sleep 0.2
        elif [[ $(readlink "$lock") == "$holder" ]]; then
            rm -f "$lock"
        fi
    done
    trap 'rm -f "$lock"' EXIT
    "${@:2}"
    rm -f "$lock"
    trap - EXIT
}

# A trial run records in the file $1 the classes that a compile and a client load; later runs map them ready-made.
# They work without, too, so a trial that fails leaves the file empty.
# They are listed first and dumped afterwards, because a dump at exit leaves out picocli's old class files.
record_classes() {
    local trial=$1.trial
    mkdir -p "$trial"
    CONVOY_CLASSPATH='' java_command
    local cc=(cc --cache-dir "$trial" -a "$root/examples/machines/dsp.adf")
    {
        "${command[@]}" -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$trial/classes.txt" convoy.ops.cli.Rehearsal \
            "${cc[@]}" -c -o "$trial/one.o" "$root/examples/tutorial/sharpen.c" ';' \
            "${cc[@]}" --run --partitions 2 --report "$trial/report.json" "$root"/examples/demo/*.c ';' \
            "${cc[@]}" -o "$trial/one.tpef" "$root/examples/tutorial/sharpen.c" ';' \
            sim -a "$root/examples/machines/dsp.adf" "$trial/one.tpef" &&
            "${command[@]}" -XX:-UseSerialGC -XX:+UseG1GC -Xshare:dump -XX:SharedClassListFile="$trial/classes.txt" \
                -XX:SharedArchiveFile="$trial/classes.jsa"
    } >"$1.log" 2>&1 </dev/null || rm -f "$trial/classes.jsa"
    touch "$trial/classes.jsa"
    mv -f "$trial/classes.jsa" "$1"
    rm -rf "$trial"
}

# Whether Java's optimizing compiler would cost more than it gains. It takes 40 s of CPU time to make code generation
# about a sixth faster. Services only move messages, and choose for themselves how their compilers run.
is_light() {
    local argument files=(/dev/null)
    case ${1:-} in
        asm | disasm | machine | status | cancel | wait | cache | completion) return 0 ;;
        cluster | coordinator | worker) return 0 ;;
        # Workers compile for this client, which spends only seconds on choosing their machines.
        design) [[ " $* " == *" --cluster"[=\ ]* && " $* " != *" --cluster"[=\ ]"embedded "* ]] && return 0 || return 1 ;;
        cc | submit) ;;
        *) return 1 ;;
    esac
    for argument; do
        [[ $argument != -c ]] || return 0
        [[ $argument != --effort* ]] || return 1
        [[ ! -f $argument || $argument == *.adf || $argument == *.tpef ]] || files+=("$argument")
    done
    (($(cat -- "${files[@]}" 2>/dev/null | wc -c) < 10000000))
}

# Becomes Convoy, with the recorded classes in $1 and the rest as its arguments.
launch() {
    java_command
    [[ ! -s $1 ]] || command+=(-XX:SharedArchiveFile="$1")
    shift
    if [[ -z ${CONVOY_MAIN_CLASS:-} ]] && is_light "$@"; then
        command+=(-XX:TieredStopAtLevel=1)
    fi
    # With -c, Clang does the work, and Java would compile a thousand methods that it is about to be done with.
    if [[ ${1:-} == cc && " $* " == *" -c "* ]]; then
        command+=(-XX:CompileThresholdScaling=30)
        # Only with G1 does Java 17 map its own start-up objects ready-made.
        [[ ${CONVOY_JAVA_OPTS:-} == *GC* ]] || command+=(-XX:-UseSerialGC -XX:+UseG1GC)
        # The recorded classes are mapped where they were made, rather than rewritten for another address.
        command+=(-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
    fi
    # These keep little alive, but run long enough to fill any old generation with garbage before it is collected.
    case ${1:-} in sweep | prune | design) command+=(-Xms96m -XX:NewSize=64m) ;; esac
    if [[ -t 2 && ${TERM:-dumb} != dumb ]]; then
        command+=(-Dconvoy.terminal=true)
    fi
    # shellcheck disable=SC2086 # The variable holds several words.
    exec "${command[@]}" ${CONVOY_JAVA_OPTS:-} "${CONVOY_MAIN_CLASS:-convoy.ops.cli.Main}" "$@"
}

//! Cleans a program's environment, so that it runs as at a judge whatever the user's shell sets.

use std::process::Command;

/// The variables that change how a runtime behaves. All others are passed on, since they may say
/// where a tool or a library is.
const REMOVED: &str = "
    PYTHONBREAKPOINT PYTHONCOERCECLOCALE PYTHONDEBUG PYTHONDEVMODE PYTHONFAULTHANDLER PYTHONHASHSEED
    PYTHONINSPECT
    PYTHONINTMAXSTRDIGITS PYTHONIOENCODING PYTHONMALLOC PYTHONMALLOCSTATS PYTHONOPTIMIZE
    PYTHONPROFILEIMPORTTIME PYTHONSAFEPATH PYTHONSTARTUP PYTHONTRACEMALLOC PYTHONUNBUFFERED PYTHONUTF8
    PYTHONVERBOSE PYTHONWARNDEFAULTENCODING PYTHONWARNINGS PYTHON_COLORS PYTHON_GIL PYTHON_JIT
    PYPYLOG PYPY_DISABLE_JIT PYPY_GC_MAX PYPY_GC_MIN PYPY_GC_NURSERY
    NODE_DEBUG NODE_OPTIONS NODE_V8_COVERAGE
    JAVA_TOOL_OPTIONS JDK_JAVAC_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    RUST_BACKTRACE RUST_LIB_BACKTRACE RUST_MIN_STACK
    GODEBUG GOGC GOMEMLIMIT GOTRACEBACK PERL5OPT RUBYOPT BASH_ENV LANGUAGE
    MONO_ENV_OPTIONS MONO_GC_PARAMS
    GLIBC_TUNABLES MALLOC_CHECK_ MALLOC_MMAP_THRESHOLD_ MALLOC_PERTURB_
    ASAN_OPTIONS LSAN_OPTIONS UBSAN_OPTIONS
    CLICOLOR_FORCE FORCE_COLOR";

/// .NET has many such variables, for its culture, its garbage collector and its JIT compiler.
const REMOVED_PREFIXES: &str = "
    DOTNET_SYSTEM_GLOBALIZATION_ DOTNET_GC DOTNET_gc DOTNET_Tiered DOTNET_STARTUP_HOOKS COMPlus_";

pub fn set_as_at_a_judge(command: &mut Command) {
    for name in REMOVED.split_whitespace() {
        command.env_remove(name);
    }
    for (name, _) in std::env::vars_os() {
        if REMOVED_PREFIXES
            .split_whitespace()
            .any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()))
        {
            command.env_remove(name);
        }
    }
    // In a zone with summer time, two dates need not be a whole number of days apart.
    command.env("TZ", "UTC");
    // Another locale changes the encoding of the streams, and may print a comma for a decimal point.
    command.env("LC_ALL", "C.UTF-8");
}

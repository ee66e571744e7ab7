//! Standard output and standard error, which may be closed or full at any time.

use super::screen::Screen;
use super::text::shown;
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const HEADING: Style = Style::new().bold();

pub fn section(title: &str, body: &str) -> String {
    format!("\n{HEADING}{title}{HEADING:#}\n{body}")
}

static OUTPUT_ERROR: OnceLock<String> = OnceLock::new();
static MESSAGE_ROWS: AtomicUsize = AtomicUsize::new(0);

/// How many rows the messages on standard error have taken since this was last asked. A report
/// shares the screen with them.
pub fn take_message_rows() -> usize {
    MESSAGE_ROWS.swap(0, Relaxed)
}

/// Prints a result as it is.
pub fn print(text: impl AsRef<[u8]>) {
    write_result(io::stdout().lock(), text.as_ref());
}

/// Prints a result with its styles, or without them if it does not go to a terminal.
pub fn print_styled(text: &str) {
    write_result(anstream::stdout().lock(), text.as_bytes());
}

fn write_result(mut stream: impl Write, text: &[u8]) {
    // A reader that has seen enough and closed the pipe is no error.
    if let Err(error) = stream.write_all(text).and_then(|()| stream.flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        OUTPUT_ERROR.get_or_init(|| format!("cannot write to standard output: {error}"));
    }
}

/// Why a result was lost, if one was.
pub fn output_error() -> Option<&'static str> {
    OUTPUT_ERROR.get().map(String::as_str)
}

/// Does nothing unless standard output is a terminal that can be cleared.
pub fn clear_screen() {
    take_message_rows();
    if console::Term::stdout().is_term() && !console::is_dumb() {
        // There is nowhere to report this error.
        let _ = console::Term::stdout().clear_screen();
    }
}

fn screen() -> Screen {
    Screen::of_errors().unwrap_or(Screen::PIPE)
}

pub fn tell(text: &str) {
    MESSAGE_ROWS.fetch_add(screen().rows_of(text), Relaxed);
    // There is nowhere left to report this error.
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Like [`tell`], for a message that may hold a user's text, whose control characters are spelled out.
pub fn note(message: &str) {
    tell(&screen().wrap(&shown(message)));
}

pub fn warn(message: &str) {
    tell(&screen().wrap(&format!("{NOTICE}warning:{NOTICE:#} {}", shown(message))));
}

pub fn complain(message: &str) {
    tell(&format!("{BAD}error:{BAD:#} {}", shown(message.trim_end())));
}

/// Writes the log to standard error. `verbosity` is the number of `-v` options.
pub fn start_log(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => tracing::Level::INFO,
        _ => tracing::Level::DEBUG,
    };
    let log = tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr);
    let log = log.with_timer(tracing_subscriber::fmt::time::uptime());
    log.with_target(false).log_internal_errors(false).init();
}

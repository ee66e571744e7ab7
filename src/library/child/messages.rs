//! What a test and its child say to each other.
//!
//! Each message is a line with a mark, a word and a length, followed by that many bytes. The test harness and the
//! candidate print to the same stream, so lines without the mark are ignored.

use crate::evidence::{Evidence, Judged, Judgement};
use crate::guard::PARTIES;
use crate::verdict::{Check, Verdict};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Write};
use std::ops::Range;
use twinfall_core::error::{Error, Party, Result};

const MARK: &str = "\u{1}twinfall ";

pub enum Request {
    /// The cases of a seed, up to the first that fails.
    Run(u64, Range<u64>),
    Judge(Vec<u8>),
}

pub enum Message {
    Ready,
    Running(Party),
    Judged(Result<Judged>),
}

/// A failure, or another party's error. All of a library's cases and outputs are text.
#[derive(Default, Serialize, Deserialize)]
struct Trouble {
    party: Option<usize>,
    /// The place of a panic, or what the party has done.
    what: Option<String>,
    input: Option<String>,
    expected: Option<String>,
    actual: String,
    notes: Vec<String>,
}

fn write(stream: &mut impl Write, word: &str, body: &[u8]) -> io::Result<()> {
    stream.write_all(&[format!("{MARK}{word} {}\n", body.len()).as_bytes(), body].concat())?;
    stream.flush()
}

/// The next message's words before its length, and its body.
fn read(stream: &mut impl BufRead) -> Option<(String, Vec<u8>)> {
    loop {
        let mut line = Vec::new();
        stream.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        if let Some((_, head)) = String::from_utf8_lossy(&line).rsplit_once(MARK) {
            let (words, length) = head.trim_end().rsplit_once(' ')?;
            let mut body = vec![0; length.parse().ok()?];
            return stream.read_exact(&mut body).ok().map(|()| (words.into(), body));
        }
    }
}

impl Request {
    pub fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Run(seed, Range { start, end }) => {
                write(stream, &format!("run {seed} {start} {end}"), b"")
            }
            Self::Judge(input) => write(stream, "judge", input),
        }
    }

    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let (words, body) = read(stream)?;
        Some(match Vec::from_iter(words.split(' '))[..] {
            ["run", seed, start, end] => {
                Self::Run(seed.parse().ok()?, start.parse().ok()?..end.parse().ok()?)
            }
            _ => Self::Judge(body),
        })
    }
}

impl Message {
    pub fn send(self) {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let number = |party| PARTIES.iter().position(|&it| it == party);
        let (words, trouble) = match self {
            Self::Ready => ("ready".into(), None),
            Self::Running(party) => (format!("running {}", number(party).unwrap_or(0)), None),
            Self::Judged(Ok(Judged { judgement: Judgement::Pass(_), situations, .. })) => {
                (format!("pass {situations}"), None)
            }
            Self::Judged(Ok(Judged { judgement: Judgement::Invalid(_), .. })) => {
                ("invalid".into(), None)
            }
            Self::Judged(Ok(Judged { judgement: Judgement::Fail(it), .. })) => {
                let Evidence { verdict, site, input, expected, actual, notes, .. } = *it;
                let what = (verdict != Verdict::WrongAnswer).then_some(site);
                let (input, expected) = (Some(text(&input)), expected.as_deref().map(text));
                let actual = text(&actual);
                let trouble = Trouble { party: None, what, input, expected, actual, notes };
                ("fail".into(), Some(trouble))
            }
            Self::Judged(Ok(_)) => ("unjudged".into(), None),
            Self::Judged(Err(Error::Blame(it))) => {
                let (party, input) = (number(it.party), it.input.as_deref().map(text));
                let trouble = Trouble { party, what: Some(it.what), input, ..Trouble::default() };
                ("error".into(), Some(trouble))
            }
            Self::Judged(Err(other)) => {
                let trouble = Trouble { what: Some(other.to_string()), ..Trouble::default() };
                ("error".into(), Some(trouble))
            }
        };
        let body = trouble.and_then(|it| toml::to_string(&it).ok()).unwrap_or_default();
        // If the parent is gone, this process is about to end.
        let _ = write(&mut io::stdout().lock(), &words, body.as_bytes());
    }

    pub fn read(stream: &mut impl BufRead) -> Option<Self> {
        let (words, body) = read(stream)?;
        let trouble = || toml::from_slice::<Trouble>(&body).ok();
        Some(Self::Judged(match words.split_once(' ').unwrap_or((&words, "")) {
            ("ready", _) => return Some(Self::Ready),
            ("running", number) => {
                return PARTIES.get(number.parse::<usize>().ok()?).copied().map(Self::Running);
            }
            ("pass", bits) => Ok(Judged {
                situations: bits.parse().ok()?,
                ..Judgement::Pass(Check::Reference).into()
            }),
            ("invalid", _) => Ok(Judgement::Invalid(None).into()),
            ("fail", _) => {
                let Trouble { what, input, expected, actual, notes, .. } = trouble()?;
                let verdict =
                    if what.is_some() { Verdict::RuntimeError } else { Verdict::WrongAnswer };
                let (site, expected, actual) =
                    (what.unwrap_or_default(), expected.map(Vec::from), actual.into());
                let failure = Evidence::new(verdict, Check::Reference, input?.into());
                Ok(Judgement::from(Evidence { site, expected, actual, notes, ..failure }).into())
            }
            ("error", _) => Err(match trouble()? {
                Trouble { party: Some(number), what, input, .. } => {
                    Error::blame(*PARTIES.get(number)?, what?, input.as_deref().map(str::as_bytes))
                }
                other => Error::usage(other.what?),
            }),
            _ => Ok(Judgement::Unjudged.into()),
        }))
    }
}

//! Rewrites a command line in LLVM's style as one that clap reads.
//!
//! LLVM's tools take any option with one dash or two, its value after `=` or a space even if that
//! starts with a dash, and `=true` or `=false` after a switch.

use std::ffi::{OsStr, OsString};

use clap::{Arg, Command};
use clap_lex::OsStrExt;

/// A command line with the options told from the operands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    /// Each option as one word: `-x`, `--name`, `-x=value` or `--name=value`.
    pub options: Vec<OsString>,
    /// The rest.
    pub operands: Vec<OsString>,
}

impl Words {
    /// Splits `arguments`, which lack the program's name, by the options that `command` has.
    pub fn split(command: &Command, arguments: impl IntoIterator<Item = OsString>) -> Self {
        let (mut words, mut rest) = (Self::default(), arguments.into_iter());
        while let Some(word) = rest.next() {
            match word.as_encoded_bytes() {
                b"--" => words.operands.extend(&mut rest),
                [b'-', _, ..] => words.add_option(command, word, &mut rest),
                _ => words.operands.push(word),
            }
        }
        words
    }

    fn add_option(
        &mut self,
        command: &Command,
        word: OsString,
        rest: &mut impl Iterator<Item = OsString>,
    ) {
        let (spelled, value) = match word.split_once("=") {
            Some((spelled, value)) => (spelled, Some(value.to_owned())),
            None => (word.as_os_str(), None),
        };
        let spelled = spelled.to_string_lossy();
        let name = spelled.trim_start_matches('-');
        // One letter, which a number may follow, as in `-j4`.
        let is_short = name.trim_end_matches(|c: char| c.is_ascii_digit()).len() == 1;
        let mut option = OsString::from(if is_short { "-" } else { "--" });
        option.push(name);
        let value = match (find(command, name), value) {
            (Some(known), first) if takes_pair(known) => {
                let mut pair = first.or_else(|| rest.next()).unwrap_or_default();
                if !pair.contains(" ") && !pair.contains(",") {
                    pair.extend([" ".into(), rest.next().unwrap_or_default()]);
                }
                Some(pair)
            }
            (Some(known), None) if needs_value(known) => rest.next(),
            (Some(known), Some(value)) if !known.get_action().takes_values() => match truth(&value)
            {
                Some(true) => None,
                Some(false) => return self.options.retain(|earlier| *earlier != option),
                None => Some(value),
            },
            (_, value) => value,
        };
        if let Some(value) = value {
            option.push("=");
            option.push(value);
        }
        self.options.push(option);
    }

    /// The arguments again, in a form that reads the same to clap and to [`Words::split`].
    pub fn arguments(&self) -> impl Iterator<Item = &OsStr> {
        let separator = (!self.operands.is_empty()).then_some(OsStr::new("--"));
        let options = self.options.iter().map(OsString::as_os_str);
        options.chain(separator).chain(self.operands.iter().map(OsString::as_os_str))
    }
}

/// Whether an option has two values, as DXC's shifts do.
fn takes_pair(option: &Arg) -> bool {
    option
        .get_value_names()
        .is_some_and(|names| names.iter().any(|it| it == super::registers::VALUES))
}

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|option| {
        option.get_long() == Some(name)
            || option.get_short().is_some_and(|short| name.chars().eq([short]))
    })
}

fn needs_value(option: &Arg) -> bool {
    option.get_action().takes_values() && !option.is_require_equals_set()
}

fn truth(value: &OsStr) -> Option<bool> {
    match value.to_ascii_lowercase().to_str()? {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(line: &str) -> String {
        let command = Command::new("test")
            .arg(Arg::new("output").short('o'))
            .arg(Arg::new("on").long("on").action(clap::ArgAction::SetTrue))
            .arg(Arg::new("ext").long("ext"))
            .arg(Arg::new("maybe").long("maybe").require_equals(true));
        let words = Words::split(&command, line.split(' ').map(OsString::from));
        words.arguments().collect::<Vec<_>>().join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn one_dash_and_two_are_the_same() {
        assert_eq!(respelled("-ext=a --ext=b --o=c -o=d"), "--ext=a --ext=b -o=c -o=d");
    }

    #[test]
    fn a_value_after_a_space_may_start_with_a_dash() {
        assert_eq!(respelled("in -ext -all -o -"), "--ext=-all -o=- -- in");
    }

    #[test]
    fn an_optional_value_needs_an_equals_sign() {
        assert_eq!(respelled("-maybe in"), "--maybe -- in");
    }

    #[test]
    fn a_switch_takes_a_truth_value() {
        assert_eq!(respelled("-on=TRUE"), "--on");
        assert_eq!(respelled("-on --on=0"), "");
    }

    #[test]
    fn operands_may_look_like_options_or_files() {
        assert_eq!(respelled("- @absent -- -o"), "-- - @absent -o");
    }
}

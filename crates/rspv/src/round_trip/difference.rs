//! Short diffs between lists of lines.

use std::collections::BTreeSet;

const CONTEXT_LINES: usize = 2;
const MAX_LINES: usize = 6;
const MAX_COLUMNS: usize = 200;

/// Statements about a module, one line each. The words before a colon name the subject.
pub type Facts = BTreeSet<String>;

/// The facts of `before` that `after` lacks, with what it says of the same subjects in their place.
pub fn missing(before: &Facts, after: &Facts) -> Option<String> {
    let subject = |fact: &String| fact.split(':').next().map(str::to_owned);
    let lost: Vec<_> = before.difference(after).collect();
    let subjects: BTreeSet<_> = lost.iter().take(MAX_LINES).map(|fact| subject(fact)).collect();
    let new: Vec<_> =
        after.difference(before).filter(|fact| subjects.contains(&subject(fact))).collect();
    (!lost.is_empty())
        .then(|| format!("something was lost{}{}", marked('-', &lost), marked('+', &new)))
}

/// Where two listings first part. A line that is not indented heads those that follow it.
pub fn first_change(before: &[String], after: &[String]) -> Option<String> {
    if before == after {
        return None;
    }
    let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let (same, old, new) = (&before[..start], &before[start..], &after[start..]);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (earlier, context) = same.split_at(start.saturating_sub(CONTEXT_LINES));
    let heading = earlier.iter().rfind(|line| !line.starts_with(' '));
    Some(format!(
        "the second trip differs from the first{}{}{}{}",
        marked('@', heading.as_slice()),
        marked(' ', context),
        marked('-', &old[..old.len() - tail]),
        marked('+', &new[..new.len() - tail]),
    ))
}

fn marked(mark: char, lines: &[impl AsRef<str>]) -> String {
    let shown = lines
        .iter()
        .take(MAX_LINES)
        .map(|line| format!("\n{mark} {:.MAX_COLUMNS$}", line.as_ref()));
    let more = (lines.len() > MAX_LINES).then(|| format!("\n{mark} ..."));
    shown.chain(more).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_shows_its_heading_and_context() {
        let lines = |text: &str| text.split('|').map(String::from).collect::<Vec<_>>();
        let change = first_change(&lines("f| a| b| c| d| e"), &lines("f| a| b| c| x| e")).unwrap();
        assert_eq!(
            change.lines().skip(1).collect::<Vec<_>>(),
            ["@ f", "   b", "   c", "-  d", "+  x"]
        );
    }

    #[test]
    fn a_lost_fact_stands_beside_its_replacement() {
        let before = ["a: 1", "b: 1"].map(String::from).into();
        let after = ["a: 2", "b: 1", "c: 1"].map(String::from).into();
        assert_eq!(missing(&before, &after).unwrap(), "something was lost\n- a: 1\n+ a: 2");
        assert_eq!(missing(&before, &before), None);
    }
}

//! The gate's results as text, JUnit XML and JSON.

use serde_json::json;

use super::{Case, Verdict};

/// What went wrong, then a tally.
pub fn text(cases: &[Case], validated: bool) -> String {
    let faults = cases.iter().filter(|case| !case.verdict.is_good()).map(|case| {
        let detail: String = case.detail.lines().map(|line| format!("    {line}\n")).collect();
        format!("{}: {}\n{detail}", case.path, case.verdict.name())
    });
    let others = [Verdict::Failed, Verdict::FailedAsExpected, Verdict::PassedUnexpectedly]
        .map(|verdict| (count(cases, verdict), verdict.name()))
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, name)| format!(", {count} {name}"));
    format!(
        "{}{} of {} passed{}; {}\n",
        faults.collect::<String>(),
        count(cases, Verdict::Passed),
        cases.len(),
        others.collect::<String>(),
        if validated {
            "spirv-val was run"
        } else {
            "spirv-val is not on the path, and was not run"
        },
    )
}

pub fn json(cases: &[Case], validated: bool) -> String {
    let row = |case: &Case| {
        json!({
            "path": case.path,
            "result": case.verdict.name(),
            "detail": case.detail,
            "seconds": case.time.as_secs_f64(),
        })
    };
    let passed = cases.iter().all(|case| case.verdict.is_good());
    let files: Vec<_> = cases.iter().map(row).collect();
    format!("{:#}\n", json!({ "passed": passed, "spirv-val": validated, "files": files }))
}

pub fn junit(cases: &[Case]) -> String {
    let row = |case: &Case| {
        let (message, detail) = (case.verdict.name(), escape(&case.detail));
        let body = match case.verdict {
            Verdict::Passed => String::new(),
            Verdict::FailedAsExpected => {
                format!("<skipped message=\"{message}\">{detail}</skipped>")
            }
            _ => format!("<failure message=\"{message}\">{detail}</failure>"),
        };
        let (name, time) = (escape(&case.path), case.time.as_secs_f64());
        format!(
            "  <testcase classname=\"round-trip\" name=\"{name}\" time=\"{time:.3}\">{body}</testcase>\n"
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuite name=\"rspv round trip\" tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n{}</testsuite>\n",
        cases.len(),
        cases.iter().filter(|case| !case.verdict.is_good()).count(),
        count(cases, Verdict::FailedAsExpected),
        cases.iter().map(row).collect::<String>(),
    )
}

fn count(cases: &[Case], verdict: Verdict) -> usize {
    cases.iter().filter(|case| case.verdict == verdict).count()
}

fn escape(text: &str) -> String {
    let text = crate::cli::terminal::harmless(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

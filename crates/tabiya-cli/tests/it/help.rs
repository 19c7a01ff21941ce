//! `tabiya --help` and `tabiya completions`.

use std::process::Command;

fn output(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_tabiya")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn help_has_examples() {
    assert!(output(&["--help"]).contains("Examples:\n  tabiya fen"));
}

#[test]
fn completions_reach_the_options_of_nested_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(output(&["completions", shell]).contains("no-factoriser"), "{shell}");
    }
}

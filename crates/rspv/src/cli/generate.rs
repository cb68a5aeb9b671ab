//! `--generate`: the man page and shell completions, from the same definitions as `--help`.

use std::io;

use clap_complete::Shell;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Document {
    pub fn render(self, mut command: clap::Command) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        let shell = match self {
            Self::Man => {
                return clap_mangen::Man::new(command).render(&mut text).map(|()| text);
            }
            Self::Bash => Shell::Bash,
            Self::Zsh => Shell::Zsh,
            Self::Fish => Shell::Fish,
        };
        clap_complete::generate(shell, &mut command, "rspv", &mut text);
        Ok(text)
    }
}

use super::Options;

#[derive(clap::Args)]
pub struct Play {}

impl Play {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}

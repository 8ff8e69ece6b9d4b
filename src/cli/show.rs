use super::Options;

#[derive(clap::Args)]
pub struct Show {}

impl Show {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}

use super::Options;

#[derive(clap::Args)]
pub struct Features {}

impl Features {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}

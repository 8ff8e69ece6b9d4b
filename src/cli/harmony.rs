use super::Options;

#[derive(clap::Args)]
pub struct Harmony {}

impl Harmony {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}

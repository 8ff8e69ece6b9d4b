use super::Options;

#[derive(clap::Args)]
pub struct Space {}

impl Space {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}

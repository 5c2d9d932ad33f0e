//! Where the program keeps its files.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The platform's usual folders. They need not exist, and a user with no home has none.
#[derive(Clone, Debug)]
pub struct Folders {
    /// Saved settings and `autoexec.cfg`.
    pub config: Option<PathBuf>,
    /// Compiled shaders, pipelines and meshes, which can all be made again.
    pub cache: Option<PathBuf>,
    /// The console's history.
    pub state: Option<PathBuf>,
    /// Crumple's own source tree, if the program was started inside it.
    pub checkout: Option<PathBuf>,
}

impl Folders {
    pub fn find() -> Self {
        let folders = ProjectDirs::from("", "", "crumple");
        let pick =
            |folder: fn(&ProjectDirs) -> &Path| folders.as_ref().map(folder).map(Path::to_owned);
        Self {
            config: pick(ProjectDirs::config_dir),
            cache: pick(ProjectDirs::cache_dir),
            state: pick(|all| all.state_dir().unwrap_or(all.data_local_dir())),
            checkout: checkout(),
        }
    }

    /// The folders whose shaders override the embedded ones, strongest first.
    pub fn shader_overrides(&self, project: Option<&Path>) -> Vec<PathBuf> {
        let project = project.map(|folder| folder.join("shaders"));
        let checkout = self.checkout.as_ref().map(|folder| folder.join("shaders/glsl"));
        project.into_iter().chain(checkout).collect()
    }
}

fn checkout() -> Option<PathBuf> {
    let is_root = |it: &&Path| it.join("shaders/glsl").is_dir() && it.join("viewer/stage").is_dir();
    std::env::current_dir().ok()?.ancestors().find(is_root).map(Path::to_owned)
}

//! WebKitGTK's DMA-BUF renderer leaves windows blank on NVIDIA's own driver.

use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// On that driver, starts again with the renderer off, unless the user has set the switch either way.
/// Starting again is the one way to set a variable that needs no unsafe code.
pub fn work_around() {
    if Path::new("/sys/module/nvidia").exists()
        && env::var_os(SWITCH).is_none()
        && let Ok(program) = env::current_exe()
    {
        let error = Command::new(program).args(env::args_os().skip(1)).env(SWITCH, "1").exec();
        eprintln!("clawtray: if the window stays blank, set {SWITCH}=1 ({error})");
    }
}

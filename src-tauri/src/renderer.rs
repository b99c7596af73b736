//! Where WebKitGTK should not paint through OpenGL.

use std::{env, fs, path::Path};

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// Has WebKit paint in software, unless the user has set the switch either way, in two cases. On
/// NVIDIA's own driver, OpenGL leaves windows blank. With no GPU, as in most virtual machines, it is
/// emulated, which is slower than painting directly and takes more memory.
///
/// # Safety
///
/// It may set an environment variable, so no other thread may be running.
#[expect(unsafe_code)]
pub unsafe fn choose() {
    if env::var_os(SWITCH).is_none() && (Path::new("/sys/module/nvidia").exists() || !has_gpu()) {
        // SAFETY: the caller's promise.
        unsafe { env::set_var(SWITCH, "1") };
    }
}

fn has_gpu() -> bool {
    let mut devices = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    devices.any(|device| device.file_name().as_encoded_bytes().starts_with(b"renderD"))
}

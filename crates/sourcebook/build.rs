//! Links with the arguments in the file that `SOURCEBOOK_LINK_ARGUMENTS` names, if any: see `packaging/build-release`.

fn main() {
    // Calls run on the main thread, which Windows would give 1 MiB of stack where other systems give 8.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    println!("cargo::rerun-if-env-changed=SOURCEBOOK_LINK_ARGUMENTS");
    if let Ok(file) = std::env::var("SOURCEBOOK_LINK_ARGUMENTS") {
        println!("cargo::rerun-if-changed={file}");
        println!("cargo::rustc-link-arg-bins=-Wl,@{file}");
    }
}

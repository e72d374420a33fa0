//! Linker settings. Those for x86-64 Linux make a release build start and answer sooner, and idle in less memory.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=order.ld");
    let variable = |name| env::var(name).unwrap_or_default();
    // Calls run on the main thread, which Windows would give 1 MiB of stack where other systems give 8.
    if variable("CARGO_CFG_TARGET_ENV") == "msvc" {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    let is_native = [variable("HOST"), variable("TARGET")] == ["x86_64-unknown-linux-gnu"; 2];
    // Another linker, such as mold, may not read the script.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some() || flags.contains("link");
    if variable("PROFILE") != "release" || !is_native || has_own_linker {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-T{}/order.ld", variable("CARGO_MANIFEST_DIR"));
    // Packed relocations spare the loader reading 2 MB.
    if glibc_version().is_some_and(|version| version >= (2, 36)) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let said = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = said.trim().strip_prefix("glibc ")?.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

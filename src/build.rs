//! Link options that make the programs start sooner on Linux, where starting is most of a run.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let is_native = env::var("HOST").ok() == env::var("TARGET").ok();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|it| it.contains("crt-static"));
    if !env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"))
        || !is_native
        || is_static
    {
        return;
    }
    // At a fixed address, the loader need not rewrite thousands of pointers.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder built in, there is one shared library less to load.
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output();
    let path = found
        .map(|found| String::from_utf8_lossy(&found.stdout).trim().to_owned())
        .unwrap_or_default();
    if Path::new(&path).is_absolute() {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{path},--no-whole-archive");
    }
}

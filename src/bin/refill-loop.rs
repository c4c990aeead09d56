//! The `refill-loop` program.

fn main() -> std::process::ExitCode {
    refill_loop::cli::refill_loop()
}

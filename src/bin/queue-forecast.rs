//! The `queue-forecast` program.

fn main() -> std::process::ExitCode {
    refill_loop::cli::queue_forecast()
}

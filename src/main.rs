fn main() -> std::process::ExitCode {
    rankbench::cli::main()
}

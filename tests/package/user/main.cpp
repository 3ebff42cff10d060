extern "C" int run_program();

int main() { return run_program(); }

<#list sources as source>
#include "${source}"
</#list>

// The driver ends the process when it has a result.
void run_model(int argc, char** argv) {
  VerilatedContext context;
  context.commandArgs(argc, argv);
  Vtta_harness model(&context);
  while (!context.gotFinish()) {
    model.clk = 0;
    model.eval();
    model.clk = 1;
    model.eval();
  }
}

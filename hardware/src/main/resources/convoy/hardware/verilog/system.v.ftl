<#assign fetch = core.fetch()>
<@generated/>
//
// The core with its memories.
//   1. Hold reset high, and write the images through the load ports, a word in each cycle.
//   2. Set exit_address to the last instruction to execute, and end_address to the one after the program's last.
//   3. Release reset, and wait for finished. The contents ports then read the memories, one cycle after an address.
// If the program touches a word that a memory is too small to have, the run ends with fault as well.
module ${name} #(
  parameter CODE_WORDS = ${codeWords}<#list memories as memory>,
  parameter ${memory.parameter} = ${memory.words}</#list>
) (
<@ports pins/>
);
  localparam LINE_BITS = $clog2(CODE_WORDS);

  wire run;
  wire imem_enable;
  wire ${range(fetch.address.width)}imem_address;
  reg ${range(fetch.data.width)}imem_data;
<#list core.nets().memoryPorts() as port>
<#list port.outputs() + [port.readData] as net>
  wire ${range(net.width)}${net.name};
</#list>
</#list>
<#list memories as memory>
  wire ${memory.fault.name};
</#list>

  reg exited;
  reg faulted;
  reg [63:0] count;
  reg drained;
  wire ended = exited || faulted || pc == end_address;
  assign finished = drained;
  assign fault = faulted;
  assign cycles = count;
  wire core_stall = stall || ended;
  wire host = reset || finished;

  // A store of the last instruction may still be in its unit's register. The run takes one more cycle to make it.
  wire draining = !reset && ended && !drained;
  always @(posedge clk) drained <= !reset && ended;

  always @(posedge clk)
    if (reset) begin
      exited <= 1'b0;
      faulted <= 1'b0;
      count <= 64'd0;
    end else if (run) begin
      exited <= pc == exit_address;
      faulted <= <#list memories as memory>${memory.fault.name}<#sep> || <#else>1'b0</#list>;
      count <= count + 64'd1;
    end

  reg ${range(fetch.data.width)}code [0:CODE_WORDS-1];
  wire [32:0] line = ${widen("reset ? code_address : imem_address", fetch.address.width, 33)};
  always @(posedge clk)
    if (line < CODE_WORDS) begin
      if (reset && code_load) code[line[LINE_BITS-1:0]] <= code_data;
      if (imem_enable) imem_data <= code[line[LINE_BITS-1:0]];
    end

  ${core.top().name} u_core (
<@connections core.top().pins {"stall": "core_stall"}/>
  );
<#list memories as memory>

  ${memory.module.name} #(.WORDS(${memory.parameter})) ${memory.instance} (
<#assign enables = {}>
<#list core.nets().memoryPorts()?filter(port -> port.shape.space.name == memory.shape.space.name && port.shape.issueStage == 1) as port>
<#assign enables += {"enable${port?index}": "${port.enable.name} || (draining && |${port.write.name})"}>
</#list>
<@connections memory.module.pins enables/>
  );
</#list>
endmodule

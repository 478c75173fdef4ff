<#assign pcBits = core.nets().pc().width devices = core.nets().devices()>
<@generated/>
//
// Loads the program, runs it, and prints its output and then its cycles. With +stalls, the core is stalled at random.
`ifndef SYNTHESIS
`ifdef VERILATOR
`ifndef VERILATOR_TIMING
`define TTA_CLOCK_IS_A_PORT
`endif
`endif

`ifdef TTA_CLOCK_IS_A_PORT
module ${name} (input wire clk);
`else
module ${name};
  reg clk = 1'b0;
  always #1 clk <= !clk;
`endif
  reg reset = 1'b1;
  reg stall = 1'b0;
  wire ${range(pcBits)}pc;
  wire [63:0] cycles;
  wire finished;
  wire fault;

  // The wrapper knows of one exit, so it is told of each as the program gets there.
  wire ${range(pcBits)}end_address = ${pcBits}'d${end};
  wire ${range(pcBits)}exit_address = <#list exits as exit><#if exit?has_next>pc == ${pcBits}'d${exit} ? pc : <#else>${pcBits}'d${exit}</#if><#else>end_address</#list>;

  // While reset is high, each memory takes line `loaded` of its image.
  reg [32:0] loaded = 33'd0;
<#list images as image>
<#assign lineBits = [length(image.lines - 1), 1]?max>
  reg ${range(image.data.width)}${image.array} [0:${power(lineBits) - 1}];
  initial $readmemh("${image.file}", ${image.array}, 0, ${image.lines - 1});
  wire ${image.load.name} = loaded < 33'd${image.lines};
  wire ${range(image.address.width)}${image.address.name} = ${image.address.width}'d${image.first} + loaded[${image.address.width - 1}:0];
  wire ${range(image.data.width)}${image.data.name} = ${image.array}[loaded[${lineBits - 1}:0]];
</#list>
<#list memories as memory>
  wire ${range(memory.contents.width)}${memory.contents.name};
</#list>

  reg line_is_open = 1'b0;
<#list devices as device>

<#assign file = "file${device?index}" stem = device.unit?replace("[^A-Za-z0-9_:.-]", "_", "r")>
<@device_model device device?index "${file} = $fopen(\"${stem}.in\", \"rb\");"/>
<#if device.kind == "stream_out" && device.outputs.valid??>
  integer ${file};
  initial ${file} = $fopen("${stem}.out", "wb");
  always @(posedge clk) if (${device.outputs.valid.name}) $fwrite(${file}, "%c", ${device.outputs.data.name});
</#if>
</#list>

  ${system.name} #(
    .CODE_WORDS(${codeWords})<#list memories as memory>,
    .${memory.parameter}(${sizes[memory?index]})</#list>
  ) u_system (
<@connections system.pins/>
  );

  reg stalls;
  initial stalls = $test$plusargs("stalls") != 0;

  always @(posedge clk) begin
    if (reset) loaded <= loaded + 33'd1;
    if (loaded > 33'd${longest}) reset <= 1'b0;
    if (stalls) stall <= $random % 4 == 0;
<#list devices?filter(device -> device.kind == "stdout") as device>
    if (${device.outputs.valid.name}) begin
      $write("%c", ${device.outputs.data.name});
      line_is_open <= ${device.outputs.data.name} != 8'h0a;
    end
</#list>
    if (!reset && finished) begin
      if (line_is_open) $write("\n");
      if (fault) $fatal(1, "the program needs more memory than the test bench gives it; raise its parameters");
      $display("cycles: %0d", cycles);
      $finish(0);
    end
  end
endmodule
`endif

<#assign fetch = core.fetch() nets = core.nets() words = ((fetch.data.width + 63) / 64)?floor>
<#assign littleEndian = core.format().machine.littleEndian()>
<#function lane port index><#return littleEndian?then(index, port.shape.lanes - 1 - index)></#function>
<#function units port index><#return "[${port.shape.space.width * lane(port, index)} +: ${port.shape.space.width}]"></#function>
<#function place port index><#return "${core.memories()?seq_index_of(port.shape)}, 32'(${port.address.name}) * ${port.shape.lanes} + ${index}"></#function>
// Joins the core to driver.cpp. Everything happens at the clock's edge, so Verilator evaluates the core once a cycle.
module tta_harness (input wire clk);
  import "DPI-C" function longint tta_code(int line, int word);
  import "DPI-C" function int tta_load(int space, int at);
  import "DPI-C" function void tta_store(int space, int at, int value);
  import "DPI-C" function void tta_begin_cycle(int pc);
  import "DPI-C" function void tta_bus(int bus, longint value);
  import "DPI-C" function void tta_print(int value);
  import "DPI-C" function int tta_stall();

  reg reset = 1'b1;
  reg stall = 1'b0;
  wire run;
  wire [${nets.pc().width - 1}:0] pc;

  // In a stall the memories answer with rubbish, as a slow one would.
  wire imem_enable;
  wire [${fetch.address.width - 1}:0] imem_address;
  reg [${64 * words - 1}:0] instruction;
  wire [${fetch.data.width - 1}:0] imem_data = stall ? ~instruction[${fetch.data.width - 1}:0] : instruction[${fetch.data.width - 1}:0];
<#list nets.memoryPorts() as port>
<#list port.outputs() as net>
  wire [${net.width - 1}:0] ${net.name};
</#list>
  reg [${port.readData.width - 1}:0] answer${port?index};
  wire [${port.readData.width - 1}:0] ${port.readData.name} = stall ? ~answer${port?index} : answer${port?index};
</#list>
<#list nets.devices() as device>
<#if device.kind == "stream_in">
  string path${device?index};
</#if>
<@device_model device device?index "if ($value$plusargs(\"stream${device?index}=%s\", path${device?index})) file${device?index} = $fopen(path${device?index}, \"rb\");"/>
</#list>

  ${core.top().name} u_core (
<@connections core.top().pins/>
  );

  always @(posedge clk) begin
    reset <= 1'b0;
    stall <= tta_stall() != 0;
    if (imem_enable) begin
<#list 0..<words as word>
      instruction[${64 * word} +: 64] <= tta_code(32'(imem_address), ${word});
</#list>
    end
    if (run) begin
      tta_begin_cycle(32'(pc));
<#list core.probes() as probe>
      tta_bus(${probe?index}, <#list probe.deliveries as each>u_core.${each.load.name}<#if each.select??> & u_core.${each.select.name} == ${each.select.width}'d${each.value}</#if><#sep>
          | <#else>1'b0</#list> ? 64'(u_core.${probe.value.name}) : 64'd0);
</#list>
    end
<#list nets.devices()?filter(device -> device.kind == "stdout") as device>
    if (${device.outputs.valid.name}) tta_print(32'(${device.outputs.data.name}));
</#list>
<#list nets.memoryPorts() as port>
    if (${port.enable.name}) begin
<#list 0..<port.shape.lanes as index>
      answer${port?index}${units(port, index)} <= ${port.shape.space.width}'(tta_load(${place(port, index)}));
</#list>
    end
</#list>
<#list nets.memoryPorts() as port>
<#list 0..<port.shape.lanes as index>
    if (${port.enable.name} && ${port.write.name}[${lane(port, index)}])
      tta_store(${place(port, index)}, 32'(${port.writeData.name}${units(port, index)}));
</#list>
</#list>
  end
endmodule

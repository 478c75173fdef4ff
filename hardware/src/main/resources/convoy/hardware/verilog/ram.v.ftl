<#assign word = range(shape.wordBits()) unit = shape.space.width lanes = shape.lanes>
<@generated/>
//
// The memory of the address space ${title}. A read gives the word as it was before any write of the same cycle.
// If WORDS is less than the whole space, three quarters of them lie at its bottom, for the variables and the heap,
// and one quarter at its top, for the stack. The host has the first port while the core stands still.
module ${name} #(
  parameter WORDS = ${size}
) (
<@ports pins/>
);
  localparam [32:0] FIRST = 33'd${shape.firstWord()};
  localparam [32:0] WHOLE = 33'd${shape.lastWord() - shape.firstWord() + 1};
  localparam [32:0] SIZE = WORDS;
  localparam [32:0] TOP = SIZE / 4;
  localparam [32:0] GAP = WHOLE > SIZE ? WHOLE - SIZE : 33'd0;
  localparam INDEX_BITS = $clog2(WORDS);

  // Programs expect memory to start at zero, as an FPGA's does. Icarus would take seconds for the loop.
`ifdef __ICARUS__
<#list 0..<lanes as lane>
  bit ${range(unit)}lane${lane} [0:WORDS-1];
</#list>
`else
<#list 0..<lanes as lane>
  reg ${range(unit)}lane${lane} [0:WORDS-1];
</#list>
`ifndef SYNTHESIS
  integer i;
  initial for (i = 0; i < WORDS; i = i + 1) {<#list 0..<lanes as lane>lane${lane}[i]<#sep>, </#list>} = ${shape.wordBits()}'b0;
`endif
`endif
<#list 0..<count as port>

  wire [32:0] offset${port} = ${widen((port == 0)?then("host ? host_address : address0", "address${port}"), shape.addressBits(), 33)} - FIRST;
  wire on_top${port} = offset${port} >= SIZE + GAP - TOP;
  wire in_gap${port} = !on_top${port} && offset${port} >= SIZE - TOP;
  wire [32:0] place${port} = on_top${port} ? offset${port} - GAP : offset${port};
  wire [INDEX_BITS-1:0] index${port} = place${port}[INDEX_BITS-1:0];
  wire active${port} = <#if port == 0>(host || enable0)<#else>enable${port}</#if> && !in_gap${port} && place${port} < SIZE;
  wire [${lanes - 1}:0] lanes${port} = <#if port == 0>host ? {${lanes}{host_load}} : </#if>write${port};
  wire [${shape.wordBits() - 1}:0] data${port} = <#if port == 0>host ? host_data : </#if>write_data${port};
  reg ${word}answer${port};
  assign read_data${port} = answer${port};
</#list>

  always @(posedge clk) begin
<#list 0..<count as port>
    if (active${port}) begin
      answer${port} <= {<#list (lanes - 1)..0 as lane>lane${lane}[index${port}]<#sep>, </#list>};
<#list 0..<lanes as lane>
      if (lanes${port}[${lane}]) lane${lane}[index${port}] <= data${port}[${unit * lane + unit - 1}:${unit * lane}];
</#list>
    end
</#list>
  end

  assign host_contents = answer0;
  assign lacks_word = <#list 0..<count as port>enable${port} && in_gap${port}<#sep> || </#list>;
endmodule

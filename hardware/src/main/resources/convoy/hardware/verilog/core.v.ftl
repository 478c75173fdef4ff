<@generated/>
//
// The processor, without its memories. Everything happens on the rising edge of clk; reset is synchronous and
// active high. A memory takes a request at an edge where its enable is high, and holds the answer from then on.
// While stall is high the core keeps its state, makes no request and looks at no answer.
module ${name} (
<@ports pins/>
);
<#list wires as wire>
  wire ${range(wire.width)}${wire.name};
</#list>
<#list instances as instance>

  ${instance.module} ${instance.name} (
<@connections instance.pins/>
  );
</#list>
endmodule

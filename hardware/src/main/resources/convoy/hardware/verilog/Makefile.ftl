<@generated "#"/>

CORE =<#list core as file> \
	${file}</#list>

.PHONY: <#if hasProgram>run gates </#if>lint synth clean
<#if hasProgram>

# Runs the program in Icarus Verilog.
run:
	@iverilog -g2012 -o run *.v
	@vvp -n run

# Runs it on the synthesized netlist, with Yosys's models of the FPGA's cells.
CELLS = $(dir $(realpath $(shell command -v yosys)))../share/yosys/xilinx/cells_sim.v
gates:
	@yosys -q -l synth.log -s synth.ys -p 'splitnets; write_verilog -noattr netlist.vg' $(CORE)
	@iverilog -g2012 -s tta_testbench -o run netlist.vg $(filter-out $(CORE),$(wildcard *.v)) $(CELLS)
	@vvp -n run
</#if>

lint:
	verilator --lint-only -Wall<#if hasModules> --timescale 1ns/1ps</#if> *.v

# Maps the core alone to a Xilinx 7-series FPGA. modules.txt gets the cells of each module.
synth:
	@yosys -q -l synth.log -s synth.ys $(CORE)
	@awk -f count.awk cells.txt

clean:
	rm -f run netlist.vg synth.log modules.txt cells.txt

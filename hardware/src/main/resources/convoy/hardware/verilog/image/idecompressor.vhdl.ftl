-- Expands the words of the instruction memory. It suits only the images that were written with it.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;
use work.${entity}_globals.all;
use work.${entity}_imem_mau.all;

entity ${entity}_decompressor is
  port (
    clk, rstx, lock, lock_r : in std_logic;
    fetchblock              : in std_logic_vector(IMEMWIDTHINMAUS * IMEMMAUWIDTH - 1 downto 0);
    fetch_en, glock         : out std_logic;
    instructionword         : out std_logic_vector(INSTRUCTIONWIDTH - 1 downto 0));
end entity;

architecture lookup of ${entity}_decompressor is
${tables}begin
  fetch_en <= not lock_r;
  glock <= lock;
${lookups}end architecture;

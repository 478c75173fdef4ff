package convoy.coordinator.partition;

/**
 * A part of the program as bitcode.
 *
 * @param size its IR instructions
 */
public record Partition(String label, byte[] bitcode, long size) {}

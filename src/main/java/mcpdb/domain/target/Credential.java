package mcpdb.domain.target;

/** Where a password or key comes from. It is asked at each open, so it may change between two. */
public interface Credential {
  Secret current();
}

/**
 * MongoDB. {@link mcpdb.engine.mongodb.MongoDriver} reads the user's text and applies layer one;
 * every command then passes through {@link mcpdb.engine.mongodb.Commands}, which applies layer two,
 * the time limit and cancellation.
 */
@NullMarked
package mcpdb.engine.mongodb;

import org.jspecify.annotations.NullMarked;

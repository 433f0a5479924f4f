-- Migration 0003_upgrade, written by etlgen. deploy.sql runs it, once. It is checksummed: do not edit it.
--
-- etl.Catalog: drop column IsAppended
-- etl.Catalog: add column SetName nvarchar(150)
-- etl.Catalog: add column Component int
-- etl.Catalog: add column IsOptional bit
-- etl.Catalog: add column IsOrdered bit
-- etl.Catalog: add column Matching varchar(6)
-- etl.Catalog: add column KeyColumns nvarchar(max)
-- etl.Catalog: add column KeyLength int
-- etl.Catalog: add column MaxOpenPercent decimal(9,6)
-- etl.Catalog: add column RejectedTextTable nvarchar(600)
-- etl.Catalog: add column ImageTable nvarchar(600)
-- etl.Catalog: add column ReadsFileName bit
-- etl.Catalog: add column ValueDefinition varchar(32)
-- etl.Catalog: add column IsRepeatable bit
-- etl.Catalog: add column KeepsPast bit
-- etl.CatalogStep: drop column Step
-- etl.JobInstance: drop column UndoneFrom
-- etl.JobInstance: limit the values of column Status
-- etl.JobInstance: add column MayShrink bit
-- etl.JobInstance: add column LastVersionBefore bigint
-- etl.JobInstance: add column RowsUnidentified int
-- etl.JobInstance: add column Login nvarchar(128)
-- etl.Delivery: drop column Footer
-- etl.Delivery: drop column Objection
-- etl.Delivery: drop column AsOfBefore
-- etl.Delivery: drop column RowsOverwritten
-- etl.Delivery: drop column RowsAmended
-- etl.Delivery: limit the values of column State
-- etl.Delivery: add column IsCorrection bit
-- etl.Delivery: add column HasLastLineEnd bit
-- etl.Delivery: add column RepeatsJob bigint
-- etl.Delivery: add column ValueDefinition varchar(32)
-- etl.Delivery: add column Login nvarchar(128)
-- etl.Delivery: add column DiscardLogin nvarchar(128)
-- etl.TableState: drop column LastAsOf
-- etl.TableState: drop column RowsWaiting
-- etl.TableState: drop column StagedStep
-- etl.TableState: drop column StagedJobInstanceId
-- etl.TableState: drop column StagedDefinition
-- etl.TableState: drop column Since
-- etl.TableState: drop column SinceDefinition
-- etl.TableState: drop column RemappedBy
-- etl.TableState: drop column LoadedColumns
-- etl.TableState: drop column FingerprintOf
-- etl.TableState: drop column ScopeDefinition
-- etl.TableState: drop column UndoneFrom
-- etl.TableState: drop column SeenInputs
-- etl.TableState: add column NextStep varchar(10)
-- etl.TableState: add column StagedBy bigint
-- etl.TableState: add column CheckedBy bigint
-- etl.TableState: add column PurgedTill bigint
-- etl.TableState: add column Defect nvarchar(max)
-- etl.TableState: add column InboxNote nvarchar(max)
-- etl.DeliveredScope: add column IsFull bit
-- etl.DeliveredScope: add column DeletesHeld int
-- etl.DeliveredScope: add index IX_DeliveredScope_Held [rewrite]
-- T1.Customer: drop column _MatchHash
-- T1.Customer: add column _Corrects bigint
-- T1.Customer: add column _KeyHash binary(32)
-- T1.Customer: drop index IX_Customer_Row
-- T1.Customer_Hashes: drop index PK_Customer_Hashes
-- T1.Customer_Skipped: add index PK_Customer_Skipped
-- T1.Customer_RejectedText: rename the table from T1.Customer_Rejected
-- T1.Customer_RejectedText: drop column _KeyHash
-- T1.Customer_RejectedText: drop column _IsWaiting
-- T1.Customer_RejectedText: drop column _State
-- T1.Customer_RejectedText: drop column _ClosedBy
-- T1.Customer_RejectedText: drop column _DeliveredBy
-- T1.Customer_RejectedText: drop column _Replaces
-- T1.Customer_RejectedText: drop column _ReasonChecksum
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_Job
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_State
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_Key
-- T1.OrderLine: drop column _MatchHash
-- T1.OrderLine: add column _Corrects bigint
-- T1.OrderLine: add column _KeyHash binary(32)
-- T1.OrderLine: drop index IX_OrderLine_Row
-- T1.OrderLine_Hashes: drop index PK_OrderLine_Hashes
-- T1.OrderLine_Skipped: add index PK_OrderLine_Skipped
-- T1.OrderLine_RejectedText: rename the table from T1.OrderLine_Rejected
-- T1.OrderLine_RejectedText: drop column _KeyHash
-- T1.OrderLine_RejectedText: drop column _IsWaiting
-- T1.OrderLine_RejectedText: drop column _State
-- T1.OrderLine_RejectedText: drop column _ClosedBy
-- T1.OrderLine_RejectedText: drop column _DeliveredBy
-- T1.OrderLine_RejectedText: drop column _Replaces
-- T1.OrderLine_RejectedText: drop column _ReasonChecksum
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_Job
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_State
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_Key
-- L2.Contact: add index IX_Contact_Job [rewrite]
-- L2.Contact: add index IX_Contact_Key [rewrite]
-- L2.Contact_Loaded: add column _IsAdopted bit
-- L2.Sale: add index IX_Sale_Job [rewrite]
-- L2.Sale: add index IX_Sale_Key [rewrite]
-- L2.Sale_Loaded: add column _IsAdopted bit
-- DV.Sat_CustomerCredit: fill the new columns from T2.Customer [rewrite]
-- DV.Sat_CustomerDetails: fill the new columns from T2.Customer [rewrite]
-- DV.Sat_OrderLine: fill the new columns from T2.OrderLine [rewrite]
-- etl.CatalogInput: add the table
-- etl.Rejection: add the table
-- etl.Erasure: add the table

-- The state of each rejected row. Its text is in the table's _RejectedText.
CREATE TABLE [etl].[Rejection] (
    [TableName] nvarchar(150) NOT NULL,
    [RejectedId] bigint NOT NULL,
    [JobInstanceId] bigint NOT NULL,
    [RowId] bigint NOT NULL,
    [State] varchar(10) NOT NULL CONSTRAINT [CK_Rejection_State] CHECK ([State] IN ('open', 'replaced', 'repeated', 'corrected', 'dismissed', 'stale', 'undone', 'correction')),
    [IsWaiting] bit NOT NULL,
    [KeyHash] binary(32) NULL,
    [ScopeHash] binary(32) NULL,
    [TextHash] binary(32) NULL,
    [Reasons] bigint NULL,
    [OpenedBy] bigint NOT NULL,
    [DeliveredBy] bigint NOT NULL,
    [Replaces] bigint NULL,
    [ClosedBy] bigint NULL,
    [DismissedAt] datetime2(7) NULL,
    [DismissLogin] nvarchar(128) NULL,
    CONSTRAINT [PK_Rejection] PRIMARY KEY CLUSTERED ([TableName], [RejectedId])
);
CREATE NONCLUSTERED INDEX [IX_Rejection_State] ON [etl].[Rejection] ([TableName], [State]);
CREATE NONCLUSTERED INDEX [IX_Rejection_Key] ON [etl].[Rejection] ([KeyHash]);
CREATE NONCLUSTERED INDEX [IX_Rejection_Row] ON [etl].[Rejection] ([JobInstanceId], [RowId]);
GO

-- Format 3 keeps the states of rejected rows in etl.Rejection, and records a row only when its delivery reaches the history.
INSERT INTO [etl].[Rejection] (
    [TableName], [RejectedId], [JobInstanceId], [RowId], [KeyHash], [IsWaiting], [State], [OpenedBy], [DeliveredBy], [Replaces], [ClosedBy], [TextHash])
SELECT N'target.Contact', r.[_RejectedId], r.[_JobInstanceId], r.[_RowId], r.[_KeyHash], r.[_IsWaiting],
    CASE WHEN r.[_State] IN ('checked', 'discarded') THEN 'undone' ELSE r.[_State] END,
    CASE WHEN r.[_DeliveredBy] > r.[_JobInstanceId] THEN r.[_DeliveredBy] ELSE r.[_JobInstanceId] END, ISNULL(r.[_DeliveredBy], r.[_JobInstanceId]),
    r.[_Replaces], CASE WHEN r.[_State] NOT IN ('checked', 'discarded', 'undone', 'dismissed') THEN r.[_ClosedBy] END,
    r.[_TextHash]
FROM [L1].[Contact_Rejected] AS r;
INSERT INTO [etl].[Rejection] (
    [TableName], [RejectedId], [JobInstanceId], [RowId], [KeyHash], [IsWaiting], [State], [OpenedBy], [DeliveredBy], [Replaces], [ClosedBy], [TextHash])
SELECT N'target.Sale', r.[_RejectedId], r.[_JobInstanceId], r.[_RowId], r.[_KeyHash], r.[_IsWaiting],
    CASE WHEN r.[_State] IN ('checked', 'discarded') THEN 'undone' ELSE r.[_State] END,
    CASE WHEN r.[_DeliveredBy] > r.[_JobInstanceId] THEN r.[_DeliveredBy] ELSE r.[_JobInstanceId] END, ISNULL(r.[_DeliveredBy], r.[_JobInstanceId]),
    r.[_Replaces], CASE WHEN r.[_State] NOT IN ('checked', 'discarded', 'undone', 'dismissed') THEN r.[_ClosedBy] END,
    r.[_TextHash]
FROM [L1].[Sale_Rejected] AS r;
INSERT INTO [etl].[Rejection] (
    [TableName], [RejectedId], [JobInstanceId], [RowId], [KeyHash], [IsWaiting], [State], [OpenedBy], [DeliveredBy], [Replaces], [ClosedBy], [TextHash])
SELECT N'source.Customer', r.[_RejectedId], r.[_JobInstanceId], r.[_RowId], r.[_KeyHash], r.[_IsWaiting],
    CASE WHEN r.[_State] IN ('checked', 'discarded') THEN 'undone' ELSE r.[_State] END,
    CASE WHEN r.[_DeliveredBy] > r.[_JobInstanceId] THEN r.[_DeliveredBy] ELSE r.[_JobInstanceId] END, ISNULL(r.[_DeliveredBy], r.[_JobInstanceId]),
    r.[_Replaces], CASE WHEN r.[_State] NOT IN ('checked', 'discarded', 'undone', 'dismissed') THEN r.[_ClosedBy] END,
    r.[_TextHash]
FROM [T1].[Customer_Rejected] AS r;
DELETE FROM [E1].[Customer] WHERE [_RetryOf] IS NOT NULL;
INSERT INTO [etl].[Rejection] (
    [TableName], [RejectedId], [JobInstanceId], [RowId], [KeyHash], [IsWaiting], [State], [OpenedBy], [DeliveredBy], [Replaces], [ClosedBy], [TextHash])
SELECT N'source.OrderLine', r.[_RejectedId], r.[_JobInstanceId], r.[_RowId], r.[_KeyHash], r.[_IsWaiting],
    CASE WHEN r.[_State] IN ('checked', 'discarded') THEN 'undone' ELSE r.[_State] END,
    CASE WHEN r.[_DeliveredBy] > r.[_JobInstanceId] THEN r.[_DeliveredBy] ELSE r.[_JobInstanceId] END, ISNULL(r.[_DeliveredBy], r.[_JobInstanceId]),
    r.[_Replaces], CASE WHEN r.[_State] NOT IN ('checked', 'discarded', 'undone', 'dismissed') THEN r.[_ClosedBy] END,
    r.[_TextHash]
FROM [T1].[OrderLine_Rejected] AS r;
DELETE FROM [E1].[OrderLine] WHERE [_RetryOf] IS NOT NULL;

UPDATE [etl].[Rejection] SET [DismissedAt] = SYSUTCDATETIME() WHERE [State] = 'dismissed';
-- What these deliveries overwrote was not kept, so they cannot be undone.
UPDATE [etl].[Delivery] SET [LastVersionBefore] = NULL WHERE [RowsOverwritten] > 0;
GO

IF SERVERPROPERTY('BabelfishVersion') IS NULL
BEGIN
    EXEC sp_rename N'[L1].[Contact_Rejected]', N'Contact_RejectedText', N'OBJECT';
    EXEC sp_rename N'[L1].[Contact_RejectedText].[PK_Contact_Rejected]', N'PK_Contact_RejectedText', N'INDEX';
    EXEC sp_rename N'[L1].[Contact_RejectedText].[IX_Contact_Rejected_Job]', N'IX_Contact_RejectedText_Job', N'INDEX';
    EXEC sp_rename N'[L1].[Contact_RejectedText].[IX_Contact_Rejected_State]', N'IX_Contact_RejectedText_State', N'INDEX';
    EXEC sp_rename N'[L1].[Contact_RejectedText].[IX_Contact_Rejected_Key]', N'IX_Contact_RejectedText_Key', N'INDEX';
END
ELSE -- Babelfish, on which etlgen is also tested, cannot rename an index.
BEGIN
    ALTER TABLE [L1].[Contact_Rejected] DROP CONSTRAINT [PK_Contact_Rejected];
    DROP INDEX [IX_Contact_Rejected_Job] ON [L1].[Contact_Rejected];
    DROP INDEX [IX_Contact_Rejected_State] ON [L1].[Contact_Rejected];
    DROP INDEX [IX_Contact_Rejected_Key] ON [L1].[Contact_Rejected];
    EXEC sp_rename N'[L1].[Contact_Rejected]', N'Contact_RejectedText', N'OBJECT';
    ALTER TABLE [L1].[Contact_RejectedText] ADD CONSTRAINT [PK_Contact_RejectedText] PRIMARY KEY CLUSTERED ([_RejectedId]);
    CREATE NONCLUSTERED INDEX [IX_Contact_RejectedText_Job] ON [L1].[Contact_RejectedText] ([_JobInstanceId], [_RowId]);
    CREATE NONCLUSTERED INDEX [IX_Contact_RejectedText_State] ON [L1].[Contact_RejectedText] ([_State]);
    CREATE NONCLUSTERED INDEX [IX_Contact_RejectedText_Key] ON [L1].[Contact_RejectedText] ([_KeyHash]);
END;
IF OBJECT_ID(N'[L1].[DF_Contact_Rejected__State]') IS NOT NULL EXEC sp_rename N'[L1].[DF_Contact_Rejected__State]', N'DF_Contact_RejectedText__State',
    N'OBJECT';
GO

IF SERVERPROPERTY('BabelfishVersion') IS NULL
BEGIN
    EXEC sp_rename N'[L1].[Sale_Rejected]', N'Sale_RejectedText', N'OBJECT';
    EXEC sp_rename N'[L1].[Sale_RejectedText].[PK_Sale_Rejected]', N'PK_Sale_RejectedText', N'INDEX';
    EXEC sp_rename N'[L1].[Sale_RejectedText].[IX_Sale_Rejected_Job]', N'IX_Sale_RejectedText_Job', N'INDEX';
    EXEC sp_rename N'[L1].[Sale_RejectedText].[IX_Sale_Rejected_State]', N'IX_Sale_RejectedText_State', N'INDEX';
    EXEC sp_rename N'[L1].[Sale_RejectedText].[IX_Sale_Rejected_Key]', N'IX_Sale_RejectedText_Key', N'INDEX';
END
ELSE -- Babelfish, on which etlgen is also tested, cannot rename an index.
BEGIN
    ALTER TABLE [L1].[Sale_Rejected] DROP CONSTRAINT [PK_Sale_Rejected];
    DROP INDEX [IX_Sale_Rejected_Job] ON [L1].[Sale_Rejected];
    DROP INDEX [IX_Sale_Rejected_State] ON [L1].[Sale_Rejected];
    DROP INDEX [IX_Sale_Rejected_Key] ON [L1].[Sale_Rejected];
    EXEC sp_rename N'[L1].[Sale_Rejected]', N'Sale_RejectedText', N'OBJECT';
    ALTER TABLE [L1].[Sale_RejectedText] ADD CONSTRAINT [PK_Sale_RejectedText] PRIMARY KEY CLUSTERED ([_RejectedId]);
    CREATE NONCLUSTERED INDEX [IX_Sale_RejectedText_Job] ON [L1].[Sale_RejectedText] ([_JobInstanceId], [_RowId]);
    CREATE NONCLUSTERED INDEX [IX_Sale_RejectedText_State] ON [L1].[Sale_RejectedText] ([_State]);
    CREATE NONCLUSTERED INDEX [IX_Sale_RejectedText_Key] ON [L1].[Sale_RejectedText] ([_KeyHash]);
END;
IF OBJECT_ID(N'[L1].[DF_Sale_Rejected__State]') IS NOT NULL EXEC sp_rename N'[L1].[DF_Sale_Rejected__State]', N'DF_Sale_RejectedText__State', N'OBJECT';
GO

IF SERVERPROPERTY('BabelfishVersion') IS NULL
BEGIN
    EXEC sp_rename N'[T1].[Customer_Rejected]', N'Customer_RejectedText', N'OBJECT';
    EXEC sp_rename N'[T1].[Customer_RejectedText].[PK_Customer_Rejected]', N'PK_Customer_RejectedText', N'INDEX';
    EXEC sp_rename N'[T1].[Customer_RejectedText].[IX_Customer_Rejected_Job]', N'IX_Customer_RejectedText_Job', N'INDEX';
    EXEC sp_rename N'[T1].[Customer_RejectedText].[IX_Customer_Rejected_State]', N'IX_Customer_RejectedText_State', N'INDEX';
    EXEC sp_rename N'[T1].[Customer_RejectedText].[IX_Customer_Rejected_Key]', N'IX_Customer_RejectedText_Key', N'INDEX';
END
ELSE -- Babelfish, on which etlgen is also tested, cannot rename an index.
BEGIN
    ALTER TABLE [T1].[Customer_Rejected] DROP CONSTRAINT [PK_Customer_Rejected];
    DROP INDEX [IX_Customer_Rejected_Job] ON [T1].[Customer_Rejected];
    DROP INDEX [IX_Customer_Rejected_State] ON [T1].[Customer_Rejected];
    DROP INDEX [IX_Customer_Rejected_Key] ON [T1].[Customer_Rejected];
    EXEC sp_rename N'[T1].[Customer_Rejected]', N'Customer_RejectedText', N'OBJECT';
    ALTER TABLE [T1].[Customer_RejectedText] ADD CONSTRAINT [PK_Customer_RejectedText] PRIMARY KEY CLUSTERED ([_RejectedId]);
    CREATE NONCLUSTERED INDEX [IX_Customer_RejectedText_Job] ON [T1].[Customer_RejectedText] ([_JobInstanceId], [_RowId]);
    CREATE NONCLUSTERED INDEX [IX_Customer_RejectedText_State] ON [T1].[Customer_RejectedText] ([_State]);
    CREATE NONCLUSTERED INDEX [IX_Customer_RejectedText_Key] ON [T1].[Customer_RejectedText] ([_KeyHash]);
END;
IF OBJECT_ID(N'[T1].[DF_Customer_Rejected__State]') IS NOT NULL EXEC sp_rename N'[T1].[DF_Customer_Rejected__State]', N'DF_Customer_RejectedText__State',
    N'OBJECT';
GO

IF SERVERPROPERTY('BabelfishVersion') IS NULL
BEGIN
    EXEC sp_rename N'[T1].[OrderLine_Rejected]', N'OrderLine_RejectedText', N'OBJECT';
    EXEC sp_rename N'[T1].[OrderLine_RejectedText].[PK_OrderLine_Rejected]', N'PK_OrderLine_RejectedText', N'INDEX';
    EXEC sp_rename N'[T1].[OrderLine_RejectedText].[IX_OrderLine_Rejected_Job]', N'IX_OrderLine_RejectedText_Job', N'INDEX';
    EXEC sp_rename N'[T1].[OrderLine_RejectedText].[IX_OrderLine_Rejected_State]', N'IX_OrderLine_RejectedText_State', N'INDEX';
    EXEC sp_rename N'[T1].[OrderLine_RejectedText].[IX_OrderLine_Rejected_Key]', N'IX_OrderLine_RejectedText_Key', N'INDEX';
END
ELSE -- Babelfish, on which etlgen is also tested, cannot rename an index.
BEGIN
    ALTER TABLE [T1].[OrderLine_Rejected] DROP CONSTRAINT [PK_OrderLine_Rejected];
    DROP INDEX [IX_OrderLine_Rejected_Job] ON [T1].[OrderLine_Rejected];
    DROP INDEX [IX_OrderLine_Rejected_State] ON [T1].[OrderLine_Rejected];
    DROP INDEX [IX_OrderLine_Rejected_Key] ON [T1].[OrderLine_Rejected];
    EXEC sp_rename N'[T1].[OrderLine_Rejected]', N'OrderLine_RejectedText', N'OBJECT';
    ALTER TABLE [T1].[OrderLine_RejectedText] ADD CONSTRAINT [PK_OrderLine_RejectedText] PRIMARY KEY CLUSTERED ([_RejectedId]);
    CREATE NONCLUSTERED INDEX [IX_OrderLine_RejectedText_Job] ON [T1].[OrderLine_RejectedText] ([_JobInstanceId], [_RowId]);
    CREATE NONCLUSTERED INDEX [IX_OrderLine_RejectedText_State] ON [T1].[OrderLine_RejectedText] ([_State]);
    CREATE NONCLUSTERED INDEX [IX_OrderLine_RejectedText_Key] ON [T1].[OrderLine_RejectedText] ([_KeyHash]);
END;
IF OBJECT_ID(N'[T1].[DF_OrderLine_Rejected__State]') IS NOT NULL EXEC sp_rename N'[T1].[DF_OrderLine_Rejected__State]', N'DF_OrderLine_RejectedText__State',
    N'OBJECT';
GO

-- etl.Catalog: drop column IsAppended
-- etl.Catalog: add column SetName nvarchar(150)
-- etl.Catalog: add column Component int
-- etl.Catalog: add column IsOptional bit
-- etl.Catalog: add column IsOrdered bit
-- etl.Catalog: add column Matching varchar(6)
-- etl.Catalog: add column KeyColumns nvarchar(max)
-- etl.Catalog: add column KeyLength int
-- etl.Catalog: add column MaxOpenPercent decimal(9,6)
-- etl.Catalog: add column RejectedTextTable nvarchar(600)
-- etl.Catalog: add column ImageTable nvarchar(600)
-- etl.Catalog: add column ReadsFileName bit
-- etl.Catalog: add column ValueDefinition varchar(32)
-- etl.Catalog: add column IsRepeatable bit
-- etl.Catalog: add column KeepsPast bit
ALTER TABLE [etl].[Catalog] DROP COLUMN [IsAppended];
GO

ALTER TABLE [etl].[Catalog] ADD [SetName] nvarchar(150) NULL;
ALTER TABLE [etl].[Catalog] ADD [Component] int NULL;
ALTER TABLE [etl].[Catalog] ADD [IsOptional] bit NULL;
ALTER TABLE [etl].[Catalog] ADD [IsOrdered] bit NULL;
ALTER TABLE [etl].[Catalog] ADD [Matching] varchar(6) NULL;
ALTER TABLE [etl].[Catalog] ADD [KeyColumns] nvarchar(max) NULL;
ALTER TABLE [etl].[Catalog] ADD [KeyLength] int NULL;
ALTER TABLE [etl].[Catalog] ADD [MaxOpenPercent] decimal(9,6) NULL;
ALTER TABLE [etl].[Catalog] ADD [RejectedTextTable] nvarchar(600) NULL;
ALTER TABLE [etl].[Catalog] ADD [ImageTable] nvarchar(600) NULL;
ALTER TABLE [etl].[Catalog] ADD [ReadsFileName] bit NULL;
ALTER TABLE [etl].[Catalog] ADD [ValueDefinition] varchar(32) NULL;
ALTER TABLE [etl].[Catalog] ADD [IsRepeatable] bit NULL;
ALTER TABLE [etl].[Catalog] ADD [KeepsPast] bit NULL;
GO

-- etl.CatalogStep: drop column Step
ALTER TABLE [etl].[CatalogStep] DROP COLUMN [Step];
GO

-- etl.JobInstance: drop column UndoneFrom
-- etl.JobInstance: limit the values of column Status
-- etl.JobInstance: add column MayShrink bit
-- etl.JobInstance: add column LastVersionBefore bigint
-- etl.JobInstance: add column RowsUnidentified int
-- etl.JobInstance: add column Login nvarchar(128)
ALTER TABLE [etl].[JobInstance] DROP COLUMN [UndoneFrom];
GO

ALTER TABLE [etl].[JobInstance] ADD [MayShrink] bit NOT NULL CONSTRAINT [DF_JobInstance_MayShrink] DEFAULT (0);
ALTER TABLE [etl].[JobInstance] ADD [LastVersionBefore] bigint NULL;
ALTER TABLE [etl].[JobInstance] ADD [RowsUnidentified] int NOT NULL CONSTRAINT [DF_JobInstance_RowsUnidentified] DEFAULT (0);
ALTER TABLE [etl].[JobInstance] ADD [Login] nvarchar(128) NULL;
ALTER TABLE [etl].[JobInstance] ADD CONSTRAINT [CK_JobInstance_Status] CHECK ([Status] IN ('running', 'succeeded', 'refused', 'failed', 'skipped', 'undone'));
GO

-- etl.Delivery: drop column Footer
-- etl.Delivery: drop column Objection
-- etl.Delivery: drop column AsOfBefore
-- etl.Delivery: drop column RowsOverwritten
-- etl.Delivery: drop column RowsAmended
-- etl.Delivery: limit the values of column State
-- etl.Delivery: add column IsCorrection bit
-- etl.Delivery: add column HasLastLineEnd bit
-- etl.Delivery: add column RepeatsJob bigint
-- etl.Delivery: add column ValueDefinition varchar(32)
-- etl.Delivery: add column Login nvarchar(128)
-- etl.Delivery: add column DiscardLogin nvarchar(128)
IF OBJECT_ID(N'[etl].[DF_Delivery_RowsOverwritten]') IS NOT NULL ALTER TABLE [etl].[Delivery] DROP CONSTRAINT [DF_Delivery_RowsOverwritten];
IF OBJECT_ID(N'[etl].[DF_Delivery_RowsAmended]') IS NOT NULL ALTER TABLE [etl].[Delivery] DROP CONSTRAINT [DF_Delivery_RowsAmended];
ALTER TABLE [etl].[Delivery] DROP COLUMN [Footer];
ALTER TABLE [etl].[Delivery] DROP COLUMN [Objection];
ALTER TABLE [etl].[Delivery] DROP COLUMN [AsOfBefore];
ALTER TABLE [etl].[Delivery] DROP COLUMN [RowsOverwritten];
ALTER TABLE [etl].[Delivery] DROP COLUMN [RowsAmended];
GO

ALTER TABLE [etl].[Delivery] ADD [IsCorrection] bit NOT NULL CONSTRAINT [DF_Delivery_IsCorrection] DEFAULT (0);
ALTER TABLE [etl].[Delivery] ADD [HasLastLineEnd] bit NULL;
ALTER TABLE [etl].[Delivery] ADD [RepeatsJob] bigint NULL;
ALTER TABLE [etl].[Delivery] ADD [ValueDefinition] varchar(32) NULL;
ALTER TABLE [etl].[Delivery] ADD [Login] nvarchar(128) NULL;
ALTER TABLE [etl].[Delivery] ADD [DiscardLogin] nvarchar(128) NULL;
ALTER TABLE [etl].[Delivery] ADD CONSTRAINT [CK_Delivery_State] CHECK ([State] IN ('open', 'pending', 'refused', 'processed', 'superseded', 'discarded',
    'repeated', 'undone', 'requeued'));
GO

-- etl.TableState: drop column LastAsOf
-- etl.TableState: drop column RowsWaiting
-- etl.TableState: drop column StagedStep
-- etl.TableState: drop column StagedJobInstanceId
-- etl.TableState: drop column StagedDefinition
-- etl.TableState: drop column Since
-- etl.TableState: drop column SinceDefinition
-- etl.TableState: drop column RemappedBy
-- etl.TableState: drop column LoadedColumns
-- etl.TableState: drop column FingerprintOf
-- etl.TableState: drop column ScopeDefinition
-- etl.TableState: drop column UndoneFrom
-- etl.TableState: drop column SeenInputs
-- etl.TableState: add column NextStep varchar(10)
-- etl.TableState: add column StagedBy bigint
-- etl.TableState: add column CheckedBy bigint
-- etl.TableState: add column PurgedTill bigint
-- etl.TableState: add column Defect nvarchar(max)
-- etl.TableState: add column InboxNote nvarchar(max)
ALTER TABLE [etl].[TableState] DROP COLUMN [LastAsOf];
ALTER TABLE [etl].[TableState] DROP COLUMN [RowsWaiting];
ALTER TABLE [etl].[TableState] DROP COLUMN [StagedStep];
ALTER TABLE [etl].[TableState] DROP COLUMN [StagedJobInstanceId];
ALTER TABLE [etl].[TableState] DROP COLUMN [StagedDefinition];
ALTER TABLE [etl].[TableState] DROP COLUMN [Since];
ALTER TABLE [etl].[TableState] DROP COLUMN [SinceDefinition];
ALTER TABLE [etl].[TableState] DROP COLUMN [RemappedBy];
ALTER TABLE [etl].[TableState] DROP COLUMN [LoadedColumns];
ALTER TABLE [etl].[TableState] DROP COLUMN [FingerprintOf];
ALTER TABLE [etl].[TableState] DROP COLUMN [ScopeDefinition];
ALTER TABLE [etl].[TableState] DROP COLUMN [UndoneFrom];
ALTER TABLE [etl].[TableState] DROP COLUMN [SeenInputs];
GO

ALTER TABLE [etl].[TableState] ADD [NextStep] varchar(10) NULL;
ALTER TABLE [etl].[TableState] ADD [StagedBy] bigint NULL;
ALTER TABLE [etl].[TableState] ADD [CheckedBy] bigint NULL;
ALTER TABLE [etl].[TableState] ADD [PurgedTill] bigint NULL;
ALTER TABLE [etl].[TableState] ADD [Defect] nvarchar(max) NULL;
ALTER TABLE [etl].[TableState] ADD [InboxNote] nvarchar(max) NULL;
GO

-- etl.DeliveredScope: add column IsFull bit
-- etl.DeliveredScope: add column DeletesHeld int
-- etl.DeliveredScope: add index IX_DeliveredScope_Held [rewrite]
ALTER TABLE [etl].[DeliveredScope] ADD [IsFull] bit NOT NULL CONSTRAINT [DF_DeliveredScope_IsFull] DEFAULT (1);
ALTER TABLE [etl].[DeliveredScope] ADD [DeletesHeld] int NOT NULL CONSTRAINT [DF_DeliveredScope_DeletesHeld] DEFAULT (0);
GO

CREATE NONCLUSTERED INDEX [IX_DeliveredScope_Held] ON [etl].[DeliveredScope] ([TableName], [DeletesHeld])
    WHERE [DeletesHeld] > 0;
GO

-- T1.Customer: drop column _MatchHash
-- T1.Customer: add column _Corrects bigint
-- T1.Customer: add column _KeyHash binary(32)
-- T1.Customer: drop index IX_Customer_Row
DROP INDEX [IX_Customer_Row] ON [T1].[Customer];
ALTER TABLE [T1].[Customer] DROP COLUMN [_MatchHash];
GO

ALTER TABLE [T1].[Customer] ADD [_Corrects] bigint NULL;
ALTER TABLE [T1].[Customer] ADD [_KeyHash] binary(32) NULL;
GO

-- T1.Customer_Hashes: drop index PK_Customer_Hashes
ALTER TABLE [T1].[Customer_Hashes] DROP CONSTRAINT [PK_Customer_Hashes];
GO

-- T1.Customer_Skipped: add index PK_Customer_Skipped
TRUNCATE TABLE [T1].[Customer_Skipped];
GO

ALTER TABLE [T1].[Customer_Skipped] ADD CONSTRAINT [PK_Customer_Skipped] PRIMARY KEY CLUSTERED ([_VersionId]);
GO

-- T1.Customer_RejectedText: rename the table from T1.Customer_Rejected
-- T1.Customer_RejectedText: drop column _KeyHash
-- T1.Customer_RejectedText: drop column _IsWaiting
-- T1.Customer_RejectedText: drop column _State
-- T1.Customer_RejectedText: drop column _ClosedBy
-- T1.Customer_RejectedText: drop column _DeliveredBy
-- T1.Customer_RejectedText: drop column _Replaces
-- T1.Customer_RejectedText: drop column _ReasonChecksum
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_Job
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_State
-- T1.Customer_RejectedText: drop index IX_Customer_Rejected_Key
DROP INDEX [IX_Customer_RejectedText_Job] ON [T1].[Customer_RejectedText];
DROP INDEX [IX_Customer_RejectedText_State] ON [T1].[Customer_RejectedText];
DROP INDEX [IX_Customer_RejectedText_Key] ON [T1].[Customer_RejectedText];
IF OBJECT_ID(N'[T1].[DF_Customer_RejectedText__State]') IS NOT NULL ALTER TABLE [T1].[Customer_RejectedText] DROP CONSTRAINT [DF_Customer_RejectedText__State];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_KeyHash];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_IsWaiting];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_State];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_ClosedBy];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_DeliveredBy];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_Replaces];
ALTER TABLE [T1].[Customer_RejectedText] DROP COLUMN [_ReasonChecksum];
GO

-- T1.OrderLine: drop column _MatchHash
-- T1.OrderLine: add column _Corrects bigint
-- T1.OrderLine: add column _KeyHash binary(32)
-- T1.OrderLine: drop index IX_OrderLine_Row
DROP INDEX [IX_OrderLine_Row] ON [T1].[OrderLine];
ALTER TABLE [T1].[OrderLine] DROP COLUMN [_MatchHash];
GO

ALTER TABLE [T1].[OrderLine] ADD [_Corrects] bigint NULL;
ALTER TABLE [T1].[OrderLine] ADD [_KeyHash] binary(32) NULL;
GO

-- T1.OrderLine_Hashes: drop index PK_OrderLine_Hashes
ALTER TABLE [T1].[OrderLine_Hashes] DROP CONSTRAINT [PK_OrderLine_Hashes];
GO

-- T1.OrderLine_Skipped: add index PK_OrderLine_Skipped
TRUNCATE TABLE [T1].[OrderLine_Skipped];
GO

ALTER TABLE [T1].[OrderLine_Skipped] ADD CONSTRAINT [PK_OrderLine_Skipped] PRIMARY KEY CLUSTERED ([_VersionId]);
GO

-- T1.OrderLine_RejectedText: rename the table from T1.OrderLine_Rejected
-- T1.OrderLine_RejectedText: drop column _KeyHash
-- T1.OrderLine_RejectedText: drop column _IsWaiting
-- T1.OrderLine_RejectedText: drop column _State
-- T1.OrderLine_RejectedText: drop column _ClosedBy
-- T1.OrderLine_RejectedText: drop column _DeliveredBy
-- T1.OrderLine_RejectedText: drop column _Replaces
-- T1.OrderLine_RejectedText: drop column _ReasonChecksum
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_Job
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_State
-- T1.OrderLine_RejectedText: drop index IX_OrderLine_Rejected_Key
DROP INDEX [IX_OrderLine_RejectedText_Job] ON [T1].[OrderLine_RejectedText];
DROP INDEX [IX_OrderLine_RejectedText_State] ON [T1].[OrderLine_RejectedText];
DROP INDEX [IX_OrderLine_RejectedText_Key] ON [T1].[OrderLine_RejectedText];
IF OBJECT_ID(N'[T1].[DF_OrderLine_RejectedText__State]') IS NOT NULL ALTER TABLE [T1].[OrderLine_RejectedText] DROP CONSTRAINT [DF_OrderLine_RejectedText__State];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_KeyHash];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_IsWaiting];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_State];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_ClosedBy];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_DeliveredBy];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_Replaces];
ALTER TABLE [T1].[OrderLine_RejectedText] DROP COLUMN [_ReasonChecksum];
GO

-- L1.Contact: drop column _MatchHash
-- L1.Contact: add column _Corrects bigint
-- L1.Contact: add column _KeyHash binary(32)
-- L1.Contact: drop index IX_Contact_Row
DROP INDEX [IX_Contact_Row] ON [L1].[Contact];
ALTER TABLE [L1].[Contact] DROP COLUMN [_MatchHash];
GO

ALTER TABLE [L1].[Contact] ADD [_Corrects] bigint NULL;
ALTER TABLE [L1].[Contact] ADD [_KeyHash] binary(32) NULL;
GO

-- L1.Contact_Hashes: drop index PK_Contact_Hashes
ALTER TABLE [L1].[Contact_Hashes] DROP CONSTRAINT [PK_Contact_Hashes];
GO

-- L1.Contact_Skipped: add index PK_Contact_Skipped
TRUNCATE TABLE [L1].[Contact_Skipped];
GO

ALTER TABLE [L1].[Contact_Skipped] ADD CONSTRAINT [PK_Contact_Skipped] PRIMARY KEY CLUSTERED ([_VersionId]);
GO

-- L1.Contact_RejectedText: rename the table from L1.Contact_Rejected
-- L1.Contact_RejectedText: drop column _KeyHash
-- L1.Contact_RejectedText: drop column _IsWaiting
-- L1.Contact_RejectedText: drop column _State
-- L1.Contact_RejectedText: drop column _ClosedBy
-- L1.Contact_RejectedText: drop column _DeliveredBy
-- L1.Contact_RejectedText: drop column _Replaces
-- L1.Contact_RejectedText: drop column _ReasonChecksum
-- L1.Contact_RejectedText: drop index IX_Contact_Rejected_Job
-- L1.Contact_RejectedText: drop index IX_Contact_Rejected_State
-- L1.Contact_RejectedText: drop index IX_Contact_Rejected_Key
DROP INDEX [IX_Contact_RejectedText_Job] ON [L1].[Contact_RejectedText];
DROP INDEX [IX_Contact_RejectedText_State] ON [L1].[Contact_RejectedText];
DROP INDEX [IX_Contact_RejectedText_Key] ON [L1].[Contact_RejectedText];
IF OBJECT_ID(N'[L1].[DF_Contact_RejectedText__State]') IS NOT NULL ALTER TABLE [L1].[Contact_RejectedText] DROP CONSTRAINT [DF_Contact_RejectedText__State];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_KeyHash];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_IsWaiting];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_State];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_ClosedBy];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_DeliveredBy];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_Replaces];
ALTER TABLE [L1].[Contact_RejectedText] DROP COLUMN [_ReasonChecksum];
GO

-- L2.Contact: add index IX_Contact_Job [rewrite]
-- L2.Contact: add index IX_Contact_Key [rewrite]
CREATE NONCLUSTERED INDEX [IX_Contact_Job] ON [L2].[Contact] ([_JobInstanceId]);
CREATE NONCLUSTERED INDEX [IX_Contact_Key] ON [L2].[Contact] ([_KeyHash]);
GO

-- L2.Contact_Loaded: add column _IsAdopted bit
ALTER TABLE [L2].[Contact_Loaded] ADD [_IsAdopted] bit NULL;
GO

-- L1.Sale: drop column _MatchHash
-- L1.Sale: add column _Corrects bigint
-- L1.Sale: add column _KeyHash binary(32)
-- L1.Sale: drop index IX_Sale_Row
DROP INDEX [IX_Sale_Row] ON [L1].[Sale];
ALTER TABLE [L1].[Sale] DROP COLUMN [_MatchHash];
GO

ALTER TABLE [L1].[Sale] ADD [_Corrects] bigint NULL;
ALTER TABLE [L1].[Sale] ADD [_KeyHash] binary(32) NULL;
GO

-- L1.Sale_Hashes: drop index PK_Sale_Hashes
ALTER TABLE [L1].[Sale_Hashes] DROP CONSTRAINT [PK_Sale_Hashes];
GO

-- L1.Sale_Skipped: add index PK_Sale_Skipped
TRUNCATE TABLE [L1].[Sale_Skipped];
GO

ALTER TABLE [L1].[Sale_Skipped] ADD CONSTRAINT [PK_Sale_Skipped] PRIMARY KEY CLUSTERED ([_VersionId]);
GO

-- L1.Sale_RejectedText: rename the table from L1.Sale_Rejected
-- L1.Sale_RejectedText: drop column _KeyHash
-- L1.Sale_RejectedText: drop column _IsWaiting
-- L1.Sale_RejectedText: drop column _State
-- L1.Sale_RejectedText: drop column _ClosedBy
-- L1.Sale_RejectedText: drop column _DeliveredBy
-- L1.Sale_RejectedText: drop column _Replaces
-- L1.Sale_RejectedText: drop column _ReasonChecksum
-- L1.Sale_RejectedText: drop index IX_Sale_Rejected_Job
-- L1.Sale_RejectedText: drop index IX_Sale_Rejected_State
-- L1.Sale_RejectedText: drop index IX_Sale_Rejected_Key
DROP INDEX [IX_Sale_RejectedText_Job] ON [L1].[Sale_RejectedText];
DROP INDEX [IX_Sale_RejectedText_State] ON [L1].[Sale_RejectedText];
DROP INDEX [IX_Sale_RejectedText_Key] ON [L1].[Sale_RejectedText];
IF OBJECT_ID(N'[L1].[DF_Sale_RejectedText__State]') IS NOT NULL ALTER TABLE [L1].[Sale_RejectedText] DROP CONSTRAINT [DF_Sale_RejectedText__State];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_KeyHash];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_IsWaiting];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_State];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_ClosedBy];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_DeliveredBy];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_Replaces];
ALTER TABLE [L1].[Sale_RejectedText] DROP COLUMN [_ReasonChecksum];
GO

-- L2.Sale: add index IX_Sale_Job [rewrite]
-- L2.Sale: add index IX_Sale_Key [rewrite]
CREATE NONCLUSTERED INDEX [IX_Sale_Job] ON [L2].[Sale] ([_JobInstanceId]);
CREATE NONCLUSTERED INDEX [IX_Sale_Key] ON [L2].[Sale] ([_KeyHash]);
GO

-- L2.Sale_Loaded: add column _IsAdopted bit
ALTER TABLE [L2].[Sale_Loaded] ADD [_IsAdopted] bit NULL;
GO

-- What each target and vault table reads. A target's own row stands for its definition.
CREATE TABLE [etl].[CatalogInput] (
    [TableName] nvarchar(150) NOT NULL,
    [SourceName] nvarchar(150) NOT NULL,
    [Mapping] varchar(16) NULL,
    [Restarts] bit NOT NULL,
    CONSTRAINT [PK_CatalogInput] PRIMARY KEY CLUSTERED ([TableName], [SourceName])
);
GO

-- The hash of each erased key, which keeps it out of deliveries that are dated earlier.
CREATE TABLE [etl].[Erasure] (
    [TableName] nvarchar(150) NOT NULL,
    [KeyHash] binary(32) NOT NULL,
    [ErasedAt] datetime2(7) NOT NULL,
    [Login] nvarchar(128) NOT NULL,
    CONSTRAINT [PK_Erasure] PRIMARY KEY CLUSTERED ([TableName], [KeyHash])
);
GO

-- DV.Sat_CustomerCredit: fill the new columns from T2.Customer [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Limit] = COALESCE(t.[Limit], s.[Limit]),
    [Active] = COALESCE(t.[Active], s.[Active])
FROM [T2].[Customer] AS s
CROSS APPLY (SELECT s.[_KeyHash] AS [KeyHash]) AS k
JOIN [DV].[Sat_CustomerCredit] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0 AND (t.[Limit] IS NULL AND s.[Limit] IS NOT NULL OR t.[Active] IS NULL AND s.[Active] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_CustomerCredit] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'active=' + CAST(t.[Active] AS nvarchar(41)) + N';',
    N'limit='
        + CASE WHEN t.[Limit] = ROUND(t.[Limit], 0, 1) THEN CAST(FLOOR(t.[Limit]) AS nvarchar(41)) ELSE TRIM(N'0' FROM CAST(t.[Limit] AS nvarchar(41))) END
        + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO

-- DV.Sat_CustomerDetails: fill the new columns from T2.Customer [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Name] = COALESCE(t.[Name], s.[Name]),
    [Salutation] = COALESCE(t.[Salutation], s.[Salutation]),
    [Country] = COALESCE(t.[Country], s.[Country]),
    [Phone] = COALESCE(t.[Phone], s.[Phone]),
    [Since] = COALESCE(t.[Since], s.[Since])
FROM [T2].[Customer] AS s
CROSS APPLY (SELECT s.[_KeyHash] AS [KeyHash]) AS k
JOIN [DV].[Sat_CustomerDetails] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0
    AND (t.[Name] IS NULL AND s.[Name] IS NOT NULL OR t.[Salutation] IS NULL AND s.[Salutation] IS NOT NULL OR t.[Country] IS NULL AND s.[Country] IS NOT NULL
        OR t.[Phone] IS NULL AND s.[Phone] IS NOT NULL OR t.[Since] IS NULL AND s.[Since] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_CustomerDetails] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'country=' + CAST(DATALENGTH(t.[Country]) AS nvarchar(10)) + N':' + t.[Country] + N';',
    N'name=' + CAST(DATALENGTH(t.[Name]) AS nvarchar(10)) + N':' + t.[Name] + N';',
    N'phone=' + CAST(DATALENGTH(t.[Phone]) AS nvarchar(10)) + N':' + t.[Phone] + N';',
    N'salutation=' + CAST(DATALENGTH(t.[Salutation]) AS nvarchar(10)) + N':' + t.[Salutation] + N';',
    N'since=' + CAST(t.[Since] AS nvarchar(41)) + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO

-- DV.Sat_OrderLine: fill the new columns from T2.OrderLine [rewrite]
-- Each row gets the values of its own time, so that none looks changed for them. The row of a delete has the last ones.
UPDATE t
SET [Quantity] = COALESCE(t.[Quantity], s.[Quantity]),
    [Price] = COALESCE(t.[Price], s.[Price])
FROM [T2].[OrderLine] AS s
CROSS APPLY (SELECT
    CAST(HASHBYTES('SHA2_256', CAST(s.[OrderNo] AS nvarchar(41)) + N';') AS binary(32)) AS [Hub1],
    CAST(HASHBYTES('SHA2_256',
        CAST(DATALENGTH(s.[Product]) AS nvarchar(10)) + N':' + LOWER(s.[Product] COLLATE Latin1_General_CI_AS) COLLATE Latin1_General_100_BIN2
            + N';') AS binary(32)) AS [Hub2]) AS r
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256',
    CASE WHEN CONVERT(varchar(4), 0x41, 1) = '0x41' THEN CONVERT(nvarchar(max), r.[Hub1], 1) ELSE TRY_CAST(r.[Hub1] AS nvarchar(max)) END + N';'
        + CASE WHEN CONVERT(varchar(4), 0x41, 1) = '0x41' THEN CONVERT(nvarchar(max), r.[Hub2], 1) ELSE TRY_CAST(r.[Hub2] AS nvarchar(max)) END
        + N';') AS binary(32)) AS [KeyHash]) AS k
JOIN [DV].[Sat_OrderLine] AS t ON t.[_KeyHash] = k.[KeyHash] AND t.[_LoadDate] IN (s.[_ValidFrom], s.[_ValidTill])
WHERE s.[_IsDeleted] = 0 AND (t.[Quantity] IS NULL AND s.[Quantity] IS NOT NULL OR t.[Price] IS NULL AND s.[Price] IS NOT NULL)
    AND (t.[_IsDeleted] = 0 AND t.[_LoadDate] = s.[_ValidFrom] OR t.[_IsDeleted] = 1 AND t.[_LoadDate] = s.[_ValidTill]);

UPDATE t
SET [_HashDiff] = h.[HashDiff]
FROM [DV].[Sat_OrderLine] AS t
CROSS APPLY (SELECT CAST(HASHBYTES('SHA2_256', CONCAT(
    N'price='
        + CASE WHEN t.[Price] = ROUND(t.[Price], 0, 1) THEN CAST(FLOOR(t.[Price]) AS nvarchar(41)) ELSE TRIM(N'0' FROM CAST(t.[Price] AS nvarchar(41))) END
        + N';',
    N'quantity=' + CAST(t.[Quantity] AS nvarchar(41)) + N';')) AS binary(32)) AS [HashDiff]) AS h
WHERE t.[_HashDiff] <> h.[HashDiff];
GO

-- The targets that read a table which has changed read all its rows again.
DELETE FROM [etl].[Watermark]
WHERE [TableName] LIKE N'target.%' AND [SourceName] IN (
    N'satellite.CustomerCredit',
    N'satellite.CustomerDetails',
    N'satellite.OrderLine',
    N'target.Contact',
    N'target.Sale');
GO

-- Format 3 keeps the times of every table in etl.DeliveredScope. A job without a date follows the one before it.
INSERT INTO [etl].[DeliveredScope] ([TableName], [ScopeHash], [JobInstanceId], [DatedAt], [AsOf], [DeliveredAt], [IsFull])
SELECT t.[TableName], 0x00, t.[JobInstanceId],
    CASE WHEN COUNT(t.[DatedAt]) OVER (PARTITION BY t.[TableName] ORDER BY t.[JobInstanceId]) = 0 THEN t.[AsOf] ELSE t.[DatedAt] END,
    t.[AsOf], t.[StartedAt], ISNULL(t.[IsFull], 0)
FROM (
    SELECT [TableName], [JobInstanceId], [DatedAt], [AsOf], [StartedAt], [IsFull]
    FROM [etl].[JobInstance]
    WHERE [Status] = 'succeeded' AND [Step] IN ('run', 'historize')
        AND ([DeliveryId] IS NOT NULL OR [RowsRead] + [RowsInserted] + [RowsUpdated] + [RowsDeleted] > 0)
    UNION ALL
    SELECT [TableName], [JobInstanceId], [DatedAt], [DatedAt], [StartedAt], [IsFull]
    FROM [etl].[Delivery]
    WHERE [State] = 'processed' AND [JobInstanceId] NOT IN (SELECT j.[JobInstanceId] FROM [etl].[JobInstance] AS j)) AS t
JOIN [etl].[Catalog] AS c ON c.[TableName] = t.[TableName] AND c.[Format] IS NOT NULL AND ISNULL(c.[IsScoped], 0) = 0
WHERE t.[AsOf] IS NOT NULL;

UPDATE s
SET [DeletesHeld] = j.[DeletesHeld]
FROM [etl].[JobInstance] AS j
JOIN [etl].[DeliveredScope] AS s ON s.[JobInstanceId] = j.[JobInstanceId]
WHERE j.[DeletesHeld] > 0
    AND NOT EXISTS (SELECT 1 FROM [etl].[DeliveredScope] AS o WHERE o.[JobInstanceId] = s.[JobInstanceId] AND o.[ScopeHash] < s.[ScopeHash]);

-- A row that was rejected for the same reasons is not logged again.
UPDATE r
SET [Reasons] = (
    SELECT SUM(CAST(CHECKSUM(CONCAT(e.[RuleName], e.[ColumnName], e.[Message])) AS bigint)) FROM [etl].[Error] AS e
    WHERE e.[JobInstanceId] = r.[JobInstanceId] AND e.[RowId] = r.[RowId] AND e.[Severity] = 'error')
FROM [etl].[Rejection] AS r
WHERE r.[State] = 'open';
GO
